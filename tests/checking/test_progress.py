import nbformat

from tdref.progress import report
from tests.lessons.notebooks import ROOT


def test_progress_tells_passing_failing_and_untouched_answers_apart(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks/02_td0.ipynb", 4)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["td_error_by_hand"].source = "def td_error_by_hand():\n    return 1.5"
    cells["td0_update"].source = "def td0_update(V, *rest):\n    return V"
    cells["td0"].source = "def td0(:"
    nbformat.write(notebook, tmp_path / "my copy.ipynb")
    (tmp_path / "empty.ipynb").write_text("")
    saved = (tmp_path / "my copy.ipynb").read_bytes()

    lines = list(report(tmp_path))

    assert lines[:-1] == [
        "empty.ipynb is empty.",
        "my copy.ipynb: 1 of 4",
        "  [x] td_error_by_hand",
        "  [!] td0_update",
        "  [!] td0",
        "  [ ] td0_from_log",
    ]
    assert (tmp_path / "my copy.ipynb").read_bytes() == saved


def test_a_folder_without_lessons_says_so(tmp_path):
    assert list(report(tmp_path)) == [f"There are no lessons in {tmp_path}."]


def test_an_answer_may_use_the_learners_own_module(tmp_path):
    (tmp_path / "my_numbers.py").write_text("ERROR = 1.5")
    source = "import my_numbers\n\ndef td_error_by_hand():\n    return my_numbers.ERROR"
    cells = [nbformat.v4.new_code_cell(source)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "work.ipynb")

    assert "  [x] td_error_by_hand" in list(report(tmp_path))


def test_a_slip_beside_a_right_answer_is_forgiven_as_in_grading(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks/02_td0.ipynb", 4)
    [cell] = [cell for cell in notebook.cells if cell.id == "td_error_by_hand"]
    cell.source = "def td_error_by_hand():\n    return 1.5\n\ndef td0(:\n    pass"
    nbformat.write(notebook, tmp_path / "work.ipynb")

    assert "  [x] td_error_by_hand" in list(report(tmp_path))
