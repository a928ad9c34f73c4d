"""Whether two statements are the same, in conflict or unrelated."""

import pytest

import memlens
from tests.support.helpers import (
    misread,
)


@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("Use British spelling.", "use british spelling", "same"),
        ("The gym opens at 7am.", "The gym opens at 07:00.", "same"),
        ("The user has two cats.", "I have 2 cats", "same"),
        ("Lives in Oslo with a dog.", "Lives in Oslo.", "same"),
        ("The API listens on port 8080.", "The API listens on port 9090.", "conflict"),
        ("Drinks coffee.", "Does not drink coffee.", "conflict"),
        ("Balance is -500.", "Balance is 500.", "conflict"),
        ("Ticket 12 is closed.", "Ticket 13 is closed.", "unrelated"),
        ("Prefers French wine.", "Prefers French.", "unrelated"),
        ("Deploys on Friday are banned.", "Deploys on Friday.", "unrelated"),
        ("Used to live in Oslo.", "Lives in Oslo.", "unrelated"),
        ("Sister lives in Oslo.", "Lives in Oslo.", "unrelated"),
        ("Ana manages Bo.", "Bo manages Ana.", "unrelated"),
        ("Likes tea.", "Likes coffee.", "unrelated"),
    ],
)
def test_words_alone_relate_only_one_sentence_to_itself(first, second, relation):
    assert memlens.relate([(first, second), (second, first)]) == [relation] * 2


@pytest.mark.model
@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("Wants short answers with British spelling.", "Wants British spelling.", "same"),
        ("Indent with tabs.", "Indent with spaces.", "conflict"),
        ("The user lives in Oslo.", "The user lives in Turin.", "conflict"),
        ("The API listens on port 8080.", "The API listens on port 9090.", "conflict"),
        ("Drinks coffee.", "Does not drink coffee.", "conflict"),
        ("Works at Nordlys.", "Works at Ravn.", "conflict"),
        ("Works as a nurse at Nordlys Care.", "Works as a nurse at Ravn Health.", "conflict"),
        ("Lives in New York.", "Lives in Turin.", "conflict"),
        ("Lives in Oslo.", "Moved from Oslo to Turin.", "conflict"),
        misread("Lives in Oslo.", "Used to live in Oslo.", "conflict"),
        misread("Her office is in Oslo.", "Moved from Oslo to Turin.", "unrelated"),
        ("Use npm.", "Use pnpm, not npm.", "conflict"),
        ("Fix OPS-101 before release.", "Fix OPS-102 before release.", "unrelated"),
        ("Blood type is A+.", "Blood type is A-.", "conflict"),
        ("Blood type is A.", "Blood type is B.", "conflict"),
        ("Balance is -500.", "Balance is 500.", "conflict"),
        ("Dark mode on.", "Dark mode off.", "conflict"),
        misread("Flies from Paris to Rome.", "Flies from Rome to Paris.", "unrelated"),
        ("Runs 5 km on Mondays.", "Runs 10 km on Saturdays.", "unrelated"),
        ("Dislikes emojis; jargon; small talk.", "No small talk.", "same"),
        ("Likes tea.", "Likes coffee.", "unrelated"),
        ("Has a dog.", "Has a cat.", "unrelated"),
        ("Staging listens on port 5544.", "Production listens on port 5432.", "unrelated"),
        ("The user's sister lives in Oslo.", "The user lives in Turin.", "unrelated"),
        ("Ticket 12 is closed.", "Ticket 13 is closed.", "unrelated"),
        misread("Ana manages Bo.", "Bo manages Ana.", "unrelated"),
        ("Unit tests use mocks.", "Integration tests don't use mocks.", "unrelated"),
        misread("Lives in Lisbon.", "Lives in Portugal.", "unrelated"),
        ("Has two sons.", "Has three sons.", "conflict"),
        ("用户喜欢咖啡。", "喜欢咖啡", "same"),
        ("用户喜欢咖啡。", "用户不喜欢咖啡。", "conflict"),
        ("用户住在杭州。", "用户住在北京。", "conflict"),
        ("姐姐住在杭州。", "住在杭州。", "unrelated"),
        ("ユーザーはお酒を飲む。", "お酒を飲まない。", "conflict"),
        ("犬を飼っている。", "金魚を飼っている。", "unrelated"),
        ("犬が好き。", "猫が嫌い。", "unrelated"),
        ("사용자는 커피를 좋아한다.", "커피를 좋아함", "same"),
        ("사용자는 커피를 좋아한다.", "사용자는 커피를 좋아하지 않는다.", "conflict"),
        ("Trinkt gern Kaffee.", "Trinkt nicht gern Kaffee.", "conflict"),
    ],
)
def test_relation(first, second, relation):
    assert memlens.relate([(first, second), (second, first)]) == [relation] * 2
