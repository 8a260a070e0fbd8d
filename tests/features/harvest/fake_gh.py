"""Stands in for `gh` 2.x. Its GitHub is the JSON file that FAKE_GH names.

Like the real one, it rejects unknown flags, prints the new URL on stdout and its chatter on stderr, exits 4
without a login and 1 on any other failure, and prints an API's error body on stdout.
"""

import argparse
import json
import os
import sys
from pathlib import Path


def fail(message, code=1):
    print(message, file=sys.stderr)
    return code


def create(github, kind, arguments):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for flag in ("--repo", "--title", "--body-file", *(("--base", "--head") if kind == "pr" else ())):
        parser.add_argument(flag, required=flag != "--repo")
    given = vars(parser.parse_args(arguments))
    repository = (given["repo"] or "acme/shop").split("/", 1 if given["repo"] else 0)[-1]
    fault = github["faults"].pop(0) if github["faults"] else None
    if fault == "logged-out":
        return fail("To get started with GitHub CLI, please run:  gh auth login", 4)
    if fault == "issues-disabled":
        return fail(f"the '{repository}' repository has disabled issues")
    if fault == "lost-request":
        return fail("HTTP 502: Bad Gateway (https://api.github.com/graphql)")
    for each in github["created"]:
        if kind == "pr" and each.get("head") == given["head"]:
            branches = f'branch "{given["head"]}" into branch "{given["base"]}"'
            return fail(f"a pull request for {branches} already exists:\n{each['url']}")
    url = (
        f"https://github.com/{repository}/{'pull' if kind == 'pr' else 'issues'}/{len(github['created']) + 1}"
    )
    github["created"].append(given | {"url": url, "body": sys.stdin.read()})
    if fault == "lost-reply":
        return fail('Post "https://api.github.com/graphql": unexpected EOF')
    print(f"\nCreating {kind} in {repository}\n", file=sys.stderr)
    print("" if fault == "no-url" else url)
    return 0


def view(github, kind, arguments):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("name", nargs="?", default="github.com/acme/shop")
    parser.add_argument("--json", required=True, choices=["url" if kind == "repo" else "state"])
    name = parser.parse_args(arguments).name
    host = name.removeprefix("https://").partition("/")[0]
    if not github["hosts"]:
        return fail("To get started with GitHub CLI, please run:  gh auth login", 4)
    if host not in github["hosts"]:
        return fail(f"HTTP 502: Bad Gateway (https://{host}/api/graphql)")
    print(
        json.dumps(
            {"url": f"https://{name}"} if kind == "repo" else {"state": github["states"].get(name, "OPEN")}
        )
    )
    return 0


def api(github, arguments):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("endpoint")
    parser.add_argument("--hostname")
    parser.add_argument("-f", "-F", dest="fields", action="append", default=[])
    given = parser.parse_args(arguments)
    if given.endpoint != "graphql":
        status = github["comparisons"].get(given.endpoint)
        print(json.dumps({"status": status} if status else {"message": "Not Found", "status": "404"}))
        return 0 if status else fail("gh: Not Found (HTTP 404)")
    issue = github["issues"].get(
        "{owner}/{name}#{number}".format_map(dict(f.split("=", 1) for f in given.fields))
    )
    print(json.dumps({"data": {"repository": {"issue": issue}}}))
    return 0 if issue else fail("gh: Could not resolve to an Issue with that number.")


if __name__ == "__main__":
    file = Path(os.environ["FAKE_GH"])
    state = json.loads(file.read_text())
    state["calls"].append(sys.argv[1:])
    match sys.argv[1:]:
        case ["api", *rest]:
            code = api(state, rest)
        case ["issue" | "pr" as noun, "create", *rest]:
            code = create(state, noun, rest)
        case ["repo" | "pr" as noun, "view", *rest]:
            code = view(state, noun, rest)
        case _:
            code = fail("unknown command")
    file.write_text(json.dumps(state))
    sys.exit(code)
