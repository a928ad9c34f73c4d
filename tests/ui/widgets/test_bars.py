from memlens.ui.widgets.bars import tally


def test_a_bar_has_its_number_and_its_label_as_text():
    drawn = tally({"<img src=x>": 2_000, "none": 0})
    assert "&lt;img src=x&gt;" in drawn
    assert (drawn.count("width: 100.00%"), drawn.count("width:")) == (1, 1)
    assert ">2,000<" in drawn
