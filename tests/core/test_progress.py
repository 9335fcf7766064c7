from playstate.core.progress import as_progress


def work(progress):
    progress("Reading")
    for done in (0, 1, 5, 6):
        progress("Watching", done, 50)


def test_a_function_of_the_name_alone_gets_counted_work_in_tenths(capsys):
    work(as_progress(print))
    assert capsys.readouterr().out.splitlines() == ["Reading", "Watching (0%)", "Watching (10%)"]


def test_a_function_with_a_total_gets_every_count():
    calls = []
    work(as_progress(lambda step, done, total: calls.append((step, done, total))))
    assert calls == [("Reading", 0, None), *(("Watching", done, 50) for done in (0, 1, 5, 6))]
