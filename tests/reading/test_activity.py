import pytest

from tests.support.helpers import column, texts

DAY = "2026-04-09.md"
LOGS = [
    "Ran the sync.",
    "Checked inbox, nothing new",
    "Heartbeat OK",
    "Nightly backup completed successfully.",
    "Fixed the import bug in parser.py and pushed to main.",
    "✅ Dashboard deployed",
    "Status: done",
    "git pull --rebase",
    "09:15 - Polled the feeds",
    "检查了收件箱，没有新邮件",
    "已重启服务，日志正常",
    "バックアップ完了",
    "メール確認、新着なし",
    "서버 재시작 완료",
    "메일 확인, 특이사항 없음",
]
MEMORIES = [
    "Ran the Berlin marathon.",
    "Ran a bakery in Leeds for ten years.",
    "Decided to move the repo to Codeberg.",
    "Selected Postgres as the database.",
    "Started a new job at a hosting service.",
    "Ada built the booking service.",
    "Finished reading Middlemarch.",
    "Backups are saved to the NAS.",
    "Never push to main without tests.",
    "14:30 - Ada decided to sell the van.",
    "Staging server: atlas",
    "用户喜欢简洁的报告",
    "决定把服务部署在东京",
    "上个月搬到了上海",
    "テストは必ず先に書く",
    "先月、大阪に引っ越しました",
    "배포는 금요일에 하지 않기로 결정",
]


def bullets(lines):
    return "".join(f"- {line}\n" for line in lines)


def test_a_days_logs_are_searchable_and_its_memories_are_counted(load):
    snapshot = load({DAY: bullets([*LOGS, *MEMORIES])})
    assert texts(snapshot) == MEMORIES
    assert column(snapshot, "SELECT text FROM passages WHERE kind = 'log'") == LOGS


def test_a_list_of_memories_loses_only_what_is_plainly_a_chore(load):
    kept = [
        *MEMORIES,
        "Built a Discord bot and deployed it to a server.",
        "Status: married",
        "Reply HEARTBEAT_OK when there is nothing new.",
    ]
    assert texts(load({"memories.md": bullets([*LOGS[:4], *kept])})) == kept


@pytest.mark.parametrize(
    ("heading", "line", "is_memory"),
    [
        ("## Heartbeat\n### Disk", "81 GB free", False),
        ("## Heartbeat", "Ada prefers no alerts at night", True),
        ("## 系统状态", "磁盘 81 GB", False),
        ("## Lessons learned", "Pinned packages fixed the build", True),
        ("## Blood test results", "Ferritin 12, down 20%", True),
        ("## Progress", "Can now swim 400 metres", True),
        ("## Debugging\n## Garden", "Planted garlic", True),
    ],
)
def test_a_heading_tells_what_its_lines_are(load, heading, line, is_memory):
    assert texts(load({DAY: f"{heading}\n- {line}\n"})) == [line] * is_memory
