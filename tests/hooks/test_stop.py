from tests.support import Transcript, mistake


def test_without_auto_capture_the_lesson_waits_for_learn(cli, hook, project):
    cli("config", "set", "learn.autoCapture", "false")
    assert hook.stop(mistake(project)).output == {}
    assert cli("list", "--json").json == []
    assert len(cli("learn", "--yes", "--json").json["stored"]) == 1


def test_a_transcript_written_on_windows(cli, hook):
    transcript = mistake(r"C:\Users\Ann\shop")
    transcript.use("Write", file_path=r"C:\Users\Ann\shop\src\app.py", content="").result("Written.")
    transcript.path.write_bytes(transcript.path.read_bytes().replace(b"\n", b"\r\n"))
    assert "python3" in hook.stop(transcript).message
    assert cli("memory", "list", "--json").json[0]["files"] == ["src/app.py"]


def test_an_old_clients_error_teaches_the_same_lesson(cli, hook, project):
    hook.stop(mistake(project))
    old = Transcript(project).use("Bash", command="python app.py")
    old.result("bash: python: command not found\nbash: python: command not found", error=True)
    hook.stop(old.bash("python3 app.py", "hello"))
    assert [lesson["confidence"] for lesson in cli("list", "--json").json] == ["established"]
