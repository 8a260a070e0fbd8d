import socket

import httpx

from hotstove.features.web import server
from tests.features.web.running import serving


def test_each_run_has_a_token_of_its_own(project):
    with serving(project) as first, serving(project) as second, httpx.Client(trust_env=False) as client:
        assert "shop" in client.get(first).text

        def dismiss(token_from):
            headers = {"X-Hotstove-Token": httpx.URL(token_from).params["token"]}
            return client.post(httpx.URL(first).join("/review/dismiss"), json={"id": "x"}, headers=headers)

        assert (dismiss(first).status_code, dismiss(second).status_code) == (409, 403)


def test_it_listens_on_loopback_only():
    with server.listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        error = cli("serve", "--port", ours.getsockname()[1], code=1).stderr
    assert "already in use" in error and "--port" in error


def test_the_setting_makes_it_private_and_a_project_cannot_undo_that(project, cli):
    cli("config", "set", "serve.private", "true")
    (project / ".hotstove.json").write_text('{"serve": {"private": false}}')
    with serving(project) as address, httpx.Client(trust_env=False) as client:
        assert [client.get(each).status_code for each in (address.partition("?")[0], address)] == [403, 200]
