from tests.support.transcripts import Session

TOKEN = "ghp_" + "a1B2" * 9


def test_it_shows_what_would_be_sent_and_stores_nothing(user):
    session = Session().user(f"Why does {TOKEN} fail?").edit("/home/dev/shop/a.py", "", "x = 1")
    path = user.write(session.agent("It has expired.").user("Thanks."))
    found = user.json("inspect", path, "--json")
    assert list(found) == ["session_id", "turns", "files", "code", "left_out", "not_sent"]
    assert (found["session_id"], found["files"]) == (session.session_id, ["/home/dev/shop/a.py"])
    assert found["turns"][1:] == [{"index": 1, "text": "Thanks."}]
    text = user.grask("inspect", path).out
    assert all(part in text for part in ("[0] developer", "x = 1", "It has expired."))
    assert TOKEN not in text + str(found)
    assert not user.data.exists()


def test_a_cut_line_is_reported_beside_valid_json(user):
    path = user.write(Session().user("Why?"))
    path.write_text(path.read_text() + '{"type": "us')
    assert len(user.json("inspect", path, "--json")["turns"]) == 1
    assert "skipped 1 line" in user.grask("inspect", path, "--json").err


def test_anything_but_a_transcript_is_named_in_an_error(user, home):
    (home / "notes.txt").write_text("plain words\n")
    for path in (home / "notes.txt", home / "missing.jsonl", home):
        ran = user.grask("inspect", path)
        assert (ran.code, ran.out) == (1, "") and str(path) in ran.err
