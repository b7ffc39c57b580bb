"""Limits and thresholds. Lengths are in characters unless the name says otherwise.

The few that the hook needs are in its own files, so that it starts sooner.
"""

# Waiting questions
QUESTION_DAYS = 7
EXPIRED_NOTICE_DAYS = 7
PICKER_OPTIONS = 4
STORED_OPTIONS = (2, 5)
OBJECTION_CHARS = 2_000
# How far back the empty inbox looks for a discarded question, since no index finds one.
DISCARD_JOBS = 50

# Telling a deliberate key from typing that was meant for somewhere else
# A key counts only if no other comes within this long of it. Slow typing has gaps of 0.8 s.
KEY_PAUSE_SECONDS = 1.0
# A key that only changes the screen acts sooner, so that a result shows within half a second.
QUICK_KEY_SECONDS = 0.33
# Stray text has ended at its Enter, or after a pause this long.
TEXT_PAUSE_SECONDS = 2.0
# How long `/wrong` and its reason may stall and still count as one command.
COMMAND_SECONDS = 10.0
# Input that follows a line this closely was pasted with it.
PASTE_GAP_SECONDS = 0.05
# Piped text that is not an answer may never end, as from `yes`.
PIPED_ATTEMPTS = 3

# The inbox
POLL_SECONDS = 0.5
# Expiry and a worker's death write nothing, so an unchanged database is reread this often.
RECHECK_SECONDS = 5
# Looking for a missing hook and unseen sessions reads many files.
WARNINGS_SECONDS = 60
MESSAGE_SECONDS = 6
# How long a result stays before an older question may replace it.
REST_SECONDS = 3_600
# How long a pane says that its question expired or was erased, before it moves on.
PARTING_SECONDS = 5
# The inbox takes no key while a clipboard program runs.
COPY_SECONDS = 2
OVERVIEW_JOBS = 5
OVERVIEW_FOLLOW_UPS = 3
PAST_ANSWERS = 200
# For this long after it falls due, the inbox mentions a follow-up of an account no longer in use.
REPLACED_ACCOUNT_DAYS = 30
# Longer rows of prose are hard to read. Code gets more, since a folded line is worse.
MEASURE_COLUMNS = 76
CODE_COLUMNS = 110
PANE_COLUMNS = 46
# A terminal that is not larger than this gives the popup all of its room.
POPUP_COLUMNS, POPUP_ROWS = 104, 34

# Reading a transcript
LINE_BYTES = 8_000_000
NESTING_DEPTH = 200
TURN_CHARS = 12_000
REPLY_CHARS = 4_000
EXCHANGE_REPLIES = 6
MASK_MARGIN_CHARS = 600
QUEUED_MESSAGES = 200
PATH_CHARS = 500
# The most turns that are taken from one record, such as the answers to a picker.
RECORD_TURNS = 256
# A line with more brackets is skipped. Once parsed, `{}` takes thirty times its length in memory.
LINE_BRACKETS = 400_000
# The rest of a longer shell script is searched for paths as plain text.
SCRIPT_TOKENS = 5_000

# Reading a repository
FILE_BYTES = 5_000_000
FILE_LINES = 20_000
CHANGE_BYTES = 8_000_000
CHANGED_FILES = 300
# The most new lines that are taken from one file.
NEW_LINES = 2_000
# A SQL file with this many rows of literal values is data.
SQL_DATA_ROWS = 3
# The checkouts, and the branches, in which a session's code is looked for.
SESSION_PLACES = 5
# How much of the text of a session's tool calls is compared with the files.
WRITTEN_CHARS = 3_000_000
# This many lines tell whether a file that no call named is the session's.
SAMPLED_LINES = 8
# For a transcript whose project is not on this machine.
RECORDED_EDITS = 500
LAST_LINE_NUMBER = 1_000_000
# A private key is recognised by its first or last line, which may be this far from what is shown.
MASK_MARGIN_LINES = 100
MASKED_LINE_CHARS = 1_600

# Following a question's lines
# How long an open inbox trusts what git found.
SEARCH_SECONDS = 30
# How many files that contain the lines' longest words are opened, to find a file that moved.
MOVED_FILES = 50
# How many commits to the file are opened, to tell whether another branch once had the lines.
COMMITS_SEARCHED = 50

# Look-ups
LOOK_UPS = 4
LOOK_UP_CHARS = 6_000
SEARCHED_FILES = 3_000
LOOKED_UP_PLACES = 8
LOOKED_UP_FILE_LINES = 80
# Before and after a line that uses the name.
USE_CONTEXT_LINES = (3, 4)
# How much of the change the writer sees beside what was looked up.
WRITER_CODE_CHARS = 7_000

# Exclusion
# The most recently changed ones, local and remote.
BRANCHES_SEARCHED = 200
GIT_SECONDS = 20
# How far below an excluded folder its repositories are looked for.
REPOSITORY_DEPTH = 2
# How many of the files that a shell pattern matches are checked.
PATTERN_MATCHES = 1_000
# A disk's times can be rounded, or come from another machine's clock.
COARSE_CLOCK_SECONDS = 60

# Finding a moved folder
# How many of the folders that have had one path are remembered.
FOLDERS_PER_PATH = 20
# A moved folder is looked for in the folders of this many of the latest sessions.
SESSIONS_SEARCHED = 200
# How much of the end of git's reflog identifies a checkout.
REFLOG_BYTES = 200

# Masking
# Masking one secret can uncover the edge of its neighbour.
MASK_PASSES = 8
# Each secret that is looked for again costs one more search of the text.
MASK_REPEATED_VALUES = 64
MASK_ARGUMENTS = 7
# How far back a shell variable's definition is looked for.
MASK_DEFINITION_CHARS = 4_000
# How far after a word for a wallet its recovery phrase is looked for.
MASK_PHRASE_CHARS = 1_000

# An open session
IDLE_SECONDS = 1_800
IDLE_POLL_SECONDS = 1
# A session that stays open gives at most one question in this time.
IDLE_QUESTION_DAYS = 1
# A half-written event that is this old was left by a hook that died.
DRAFT_EVENT_SECONDS = 1_800
# How long an uninstall waits for the workers of open sessions to exit.
WORKER_EXIT_SECONDS = 3

# Sessions that no hook saw
UNSEEN_DAYS = 7
# A session that changed this recently may be in the middle of a long turn.
IN_USE_MINUTES = 60
# A session's last records can reach the file after its hook has run.
LATE_WRITE_MINUTES = 10
# How much of the end of a transcript is searched first for its last reply.
TAIL_BYTES = 256_000

# Model calls
# The first Claude Code with --safe-mode.
OLDEST_CLI = "2.1.169"
CALL_SECONDS = 600
CALL_OUTPUT_BYTES = 1_000_000
DAILY_BUDGET_USD = 3.0
UNREPORTED_CALL_USD = 0.10
# The CLI's own default keeps retrying a refused request for three minutes.
CALL_RETRIES = 2
CHILD_POLL_SECONDS = 0.05
# Only this much of each end of an error message is searched for its cause.
FAILURE_SCAN_CHARS = 4_000
CALL_EFFORT = "medium"
# For one request, thinking included. The CLI continues a reply that is cut off, up to three times.
CALL_OUTPUT_TOKENS = 16_000
# For a model that takes no effort level, which could otherwise think until no room is left.
CALL_THINKING_TOKENS = 12_000
# A call makes no further request once it has cost this much.
CALL_USD = 0.50
# Each JSON error takes time in proportion to the whole text, so their number needs a bound.
REPLY_DRAFTS = 200
# Once this share of a subscription is used, automatic calls wait for its reset.
PLAN_SHARE = 0.9
# How long they wait if no reset is reported, and the furthest reset that is believed.
UNKNOWN_RESET_SECONDS = 3_600
FURTHEST_RESET_SECONDS = 35 * 86_400

# Storage
# A session that no hook saw may have used the account of any of its project's latest sessions.
PROJECT_SESSIONS = 20
BUSY_SECONDS = 3.0
WORKER_BUSY_SECONDS = 30.0
LOG_BYTES = 1_000_000
LOG_LINE_CHARS = 1_000
ERASING_CACHE_KB = 50_000
HOUSEKEEPING_BUSY_MS = 50
# Old SQLite takes at most 999 values in a statement.
STATEMENT_VALUES = 500

# Triage
TRIAGE_CHARS = 24_000
TRIAGE_CANDIDATE_TURNS = 1_000
# With more exchanges than this, each is cut to what a prompt has room for before it is masked.
WHOLE_EXCHANGES = 100
TRIAGE_TURN_CHARS = (120, 2_500)
EARLIER_TURNS = 4
EARLIER_TURN_CHARS = 300
LONG_REPLY_WORDS = 150
CANDIDATES = 12
# How many candidates from code are tried, one after another.
CODE_CANDIDATES = 2
KNOWN_TOPICS = 200
KNOWN_TOPICS_CHARS = 10_000
TOPIC_CHARS = 100

# The shipped code that is sent
CODE_CHARS = 12_000
TEST_CODE_CHARS = 2_500
CODE_FILES = 60
HUNK_CHARS = 2_400
CODE_LINE_CHARS = 400
# The fewest and the most lines kept on each side of a line that the session wrote.
CONTEXT_LINES = (3, 14)
SCRATCH_FOLDERS = ("/", "/tmp", "/private/tmp", "/var/tmp")

# Hooks read no more code once this many questions are unanswered, or were written today
UNANSWERED_QUESTIONS = 2
CODE_QUESTIONS_A_DAY = 3
# A catch-up stops once this many questions wait.
WAITING_AFTER_CATCH_UP = 3

# The excerpt that a claim and its question are written from, which is stored with the claim
EXCERPT_CHARS = 9_000
# The code that goes with a question about the developer's words.
WORDS_CODE_CHARS = 3_600
EXCHANGES_BEFORE = 1
EXCHANGES_AFTER = 2
# The most that each part of an excerpt may take, in the order in which the parts are fitted.
CANDIDATE_WORDS_CHARS = 1_500
CANDIDATE_REPLIES_CHARS = 2_400
NEARBY_WORDS_CHARS = 400
NEARBY_REPLIES_CHARS = 700
LATER_WORDS_CHARS = 200
LATER_TURNS = 8
# A quote that would be cut shorter than this is left out.
SHORTEST_QUOTE_CHARS = 120

# Claims and questions
HYPOTHESIS_WORDS = 8
FIELD_CHARS = 1_000
CLAIM_QUOTES = 4
CLAIM_REFS = 3
QUESTION_ATTEMPTS = 3
DISTRACTORS = (2, 3)
QUESTION_WORDS = 90
CODE_LINES = (2, 8)
LONG_ANSWER_RATIO = 1.1
LONG_ANSWER_MARGIN = 10
# Of this many recent right answers, only so many may be the longest option, or the shortest.
RECENT_ANSWERS = 8
EXTREME_ANSWERS = 2
REPEAT_SIMILARITY = 0.75
SAME_ANSWER_SIMILARITY = 0.6
BARE_ANSWER_WORDS = 2
EARLIER_QUESTIONS = 5

# Finishing what failed
# For failures that may clear by themselves, such as a network error.
JOB_ATTEMPTS = 6
BAD_REPLY_ATTEMPTS = 2
CLAIM_RETRIES = 2

# Follow-ups
MISSED_DAYS = 3
PASSED_DAYS = 30
FOLLOW_UP_FAILURES = 3
FOLLOW_UPS_UNSEEN = 2
# An excerpt that no follow-up needs is deleted after this long.
IDLE_EXCERPT_DAYS = 30

# Stopping when questions are skipped or not seen
SKIPS_BEFORE_QUIET = 3
QUIET_DAYS = 7
UNSEEN_BEFORE_AWAY = 3

# Set-up
# Claude Code's default of 1.5 s can pass on a loaded machine, and it then kills the worker too.
HOOK_TIMEOUT_SECONDS = 10
CHECK_SECONDS = 20
DOCTOR_JOBS = 10
DOCTOR_FAILURES_IN_A_ROW = 3

# The estimate of what a catch-up will cost
CHARS_A_TOKEN = 3.5
# The low end and the high end: dollars for a million tokens in and out, and tokens out of a call.
INPUT_USD = (3, 10)
OUTPUT_USD = (15, 25)
OUTPUT_TOKENS = (200, 3_000)
