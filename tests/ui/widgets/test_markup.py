from memlens.ui.widgets import markup


def test_a_page_shows_an_override_of_direction():
    drawn = [draw("pay \u202e005") for draw in (markup.literal, markup.quotation, markup.badge)]
    assert all("u202e005" in text and "\u202e" not in text for text in drawn)
