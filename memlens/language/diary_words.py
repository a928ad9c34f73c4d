"""The words by which a work log differs from a memory, in English, Chinese, Japanese and Korean."""

import re


def _any(english: str, unspaced: str = "") -> re.Pattern[str]:
    """A pattern for any of the words. English ones match whole, with `_` for a space."""
    whole = "|".join(entry.lstrip("|") for entry in english.split()).replace("_", " ")
    choices = [rf"(?<![a-z])(?:{whole})(?![a-z])", *unspaced.split()]
    return re.compile("|".join(choices), re.IGNORECASE)


# Someone's decision, taste, rule or promise.
STANCE = _any(
    r"""prefer\w* likes loves hates dislikes wants favou?rite decid\w+ decisions? chose chosen
    agreed approved promised insists asked_(?:me|us|for|to|that) told_(?:me|us) always never
    must should(?:n't)? do_not don't from_now_on going_forward rules?: policy lessons?(?!\.md)
    learn(?:ed|t) remember deadline due switch(?:ed|ing)_(?:from|to) instead_of
    correct(?:ion|ed_me) said says mentioned only_when picked went_with settled_on opted
    (?:selected|adopted)_\S+_(?:as|for|over) (?:moved|migrated)_(?:\w+_){0,3}to intentionally
    deliberately (?:valid|active)_until expires recommend\w* every_(?:\d+_)?(?:hour|day|week)s?""",
    """决定 决策 選定 选定 偏好 喜欢 喜歡 讨厌 希望 要求 必须 必須 禁止 不要 不得 不准 不再 永远
    一律 以后 今后 教训 原则 铁律 新规 规则[:：] 记住 同意 批准 拍板 截止 纠正 认为 不满 改用
    指令[:：] 确认[:：] 決め 決定 好き 好む 嫌い 苦手 必ず べき 今後 方針 教訓 覚えて 締め?切
    希望 ないこと 결정 선호 좋아 싫어 원함 원한다 반드시 항상 절대 금지 앞으로 교훈 기억할 원칙
    마감 하기로""",
)
LIFE = _any(
    r"""married wedding engaged divorced? born birthday died funeral pregnant baby graduat\w+
    degree phd hired resigned retired new_job salary moved_(?:house|in|out) lives allerg\w+
    doctor surgery hospital blood medication adopted bought marathon holiday vacation trip
    flight visa lease mortgage wife husband partner sister brother mother father mum mom dad son
    daughter dog family friend""",
    """结婚 离婚 出生 生日 去世 怀孕 毕业 入职 辞职 退休 搬家 搬到 住在 过敏 医生 医院 手术 旅行
    妻子 丈夫 女儿 儿子 妈妈 爸爸 母亲 父亲 姐姐 妹妹 哥哥 弟弟 家人 結婚 誕生日 卒業 転職 退職
    引っ?越 アレルギー 病院 家族 息子 娘 결혼 생일 졸업 이직 퇴사 이사했 알레르기 병원 가족 아내
    남편 여행""",
)
# What an assistant does in the course of its work.
WORK_DONE = _any(
    r"""(?:re-?)?(?:ran|checked|synced|polled|scanned|started|deployed|built|tested
    |installed|created|generated|verified|validated|indexed|tried|loaded|opened
    |applied|wrote|written|enabled) fixed patched pushed pulled committed merged added removed
    deleted updated cleaned cleared executed triggered fetched processed published posted
    uploaded downloaded archived saved logged reviewed inspected examined investigated debugged
    implemented refactored renamed resolved sent completed finished done passed failed succeeded
    skipped backed_up refreshed rotated configured drafted delivered selected scraped killed
    reverted restored attempted found detected returned""",
    """已 完成 成功 失败 通过 修复 执行 运行 重启 部署 创建 更新 检查 验证 测试 扫描 清理 备份
    同步 提交 推送 生成 触发 写入 读取 新增 删除 交付 归档 刷新 完了 済み 実行 実施 確認
    修正 失敗 再起動 作成 同期 しました 완료 실행 성공 실패 수정 확인 재시작 배포 생성
    업데이트 동기화 점검""",
)
# What that work is done to.
MACHINERY = _any(
    r"""cron\w* heartbeats? sync backups? scripts? jobs?_run pipelines? builds? tests? commits?
    branch repo prs? git\w* ci deploy\w* servers? services? gateway daemon containers? pods?
    cluster docker apis? endpoints? config\w* database db cache logs? files? folders?
    director(?:y|ies) index inbox e-?mails? feeds? queue bugs? errors? issues? tokens? sessions?
    (?:sub-?)?agents? dashboard reports? digest batch posts? tasks? code modules? tools?
    workflow webhook tunnel docs? readme memory wiki schema packages? dependenc\w+ lint\w*
    calendar notifications? messages?""",
    """脚本 文件 目录 服务 接口 配置 日志 代码 模块 系统 任务 审计 心跳 隧道 看板 报告 功能 页面
    前端 后端 数据 测试 备份 邮件 日记 スクリプト ファイル サーバ ログ 設定 テスト バックアップ
    メール ビルド デプロイ タスク 스크립트 파일 서버 로그 설정 테스트 백업 메일 빌드 배포 작업""",
)
NOTHING_NEW = _any(
    r"""nothing_(?:new|urgent|to_(?:report|do|commit)|needs_attention|notable|pending) heartbeat.ok
    no_(?:new|urgent|unread)_(?:e?-?mails?|messages?|items?|alerts?|notifications?|activity|tasks?)
    no_(?:changes?|updates?|errors?|issues?|alerts?|activity)(?:_(?:found|detected|today))?(?=\W*$)
    no_action_(?:needed|required|taken) all_(?:quiet|clear|green|systems_\w+)(?=\W*$|[,;])
    all_(?:\d+_)?(?:tests|checks)_pass(?:ed|ing)""",
    """无异常 無異常 没有新(?:邮件|消息) 无新(?:邮件|消息|任务) 一切正常 运行正常 状态正常
    无变[化更] 異常(?:なし|ありません) 新着(?:メール)?は?(?:なし|ありません) 変更なし 特になし
    이상\\s?없 새\\s?(?:메일|메시지)\\s?없 변경\\s?(?:사항\\s?)?없 특이\\s?사항\\s?없""",
)
# The label of a field in a report.
REPORT_FIELD = _any(
    r"""(?:\w+_)?(?:status|results?|progress|duration|output|timestamp|outcome) time started
    finished elapsed commit exit_code run_id job_id session(?:_id|_key)? trigger total
    files?(?:_changed)? actions?(?:_taken)? errors? symptoms? uptime last_(?:run|check|updated?)
    verification""",
    """\\w{0,4}(?:状态|结果|进度|耗时|用时) 时间 触发 产出 输出 验证 备份 症状 现象 最后更新
    ステータス 状態 結果 進捗 所要時間 상태 결과 진행률 소요\\s?시간""",
)
# The label of a field that states a fact.
FACT_FIELD = _any(
    r"""(?:\w+_)?(?:name|role|owner|url|endpoint|port|host|domain|address|repo|price|plan|limit|goal
    |finding|insight|workaround|contact|location)s?""",
    r"""\w{0,9}(?:姓名|职位|职业|角色|身份|地址|端点|端口|域名|目标|发现|洞察|结论|名前|住所|이름|주소)""",
)
# Headings over a routine's output, a report, an account of some work, and what is to be kept.
ROUTINE_HEADING = _any(
    r"""heartbeats? cron_(?:job|run|audit)s? (?:activity|work|run|change|sync)_?log health_?checks?
    snapshot commands? files_\w+ commits? batch (?:actions?|steps)_(?:taken|performed) system_status
    (?:work|tasks?)_(?:done|completed) what_(?:was|i|we)_(?:did|done|built) changes_made""",
    """心跳 快照 审计结果 扫描 巡检 系统状态 状态概览 测试结果 已完成 完成情况 [(（]cron
    ハートビート 作業(?:ログ|内容|報告) 하트비트 작업\\s?(?:로그|내역|내용)""",
)
REPORT_HEADING = _any(
    r"""cron status results? audit metrics stats progress verification completed accomplish\w+
    changes deliverables published""",
    """审计 状态 结果 进度 进展 测试 验证 成果 产出 执行 交付 汇报 実行 状況 ステータス 進捗
    結果 상태 결과 진행""",
)
WORK_HEADING = _any(
    r"""fix\w* debug\w* bugs? issues? problems? errors? incidents? troubleshoot\w* investigat\w+
    root_cause deploy\w* build\w* tests? testing implement\w* maintenance clean-?up migration
    pipeline sync updates? sessions? checks? review summary next_steps""",
    """修复 问题 排查 排障 诊断 根因 部署 开发 实施 维护 清理 重构 升级 更新 完成 总结 下一步
    检查 恢复 修正 障害 対応 開発 작업 수정 배포 개발 점검""",
)
KEPT_HEADING = _any(
    r"""decisions? preferences? lessons? learn\w+ rules? principles? remember facts? insights?
    takeaways? about personal people family durable lasting feedback commitments? reminders?
    findings? profile mandate strategy
    to-?dos? outstanding open_items remaining patterns operating_notes architecture""",
    """决策 决定 偏好 教训 经验 原则 规则 铁律 洞察 指令 反馈 需求 要求 关键发现 用户\\w{0,2}信息
    身份 画像
    待办 策略 架构 決定 好み 教訓 学び ルール 결정 선호 교훈 규칙""",
)
