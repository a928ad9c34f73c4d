from memlens.reading.masking import masked
from memlens.ui.widgets import markup
from memlens.ui.widgets.changes import before_and_after


def test_a_page_shows_an_override_of_direction():
    drawn = [draw("pay \u202e005") for draw in (markup.literal, markup.quotation, markup.badge)]
    assert all("u202e005" in text and "\u202e" not in text for text in drawn)


def test_a_mask_is_shown_in_words():
    text = masked("• The password is tangerine77, and the card is 4111 1111 1111 1111.")
    wanted = "• The password is [hidden secret], and the card is [hidden number]."
    assert wanted in markup.quotation(text)
    assert markup.literal(text).replace("\\", "") == wanted


def test_a_changed_secret_is_marked_whole():
    sides = before_and_after(*(masked(f"The password is {word}77") for word in ("plum", "quince")))
    assert all("<mark>[hidden secret]</mark>" in side for side in sides)
