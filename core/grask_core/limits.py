"""Every limit and threshold. Lengths are in characters unless the name says otherwise."""

# The queue
QUESTION_DAYS = 7
CAPTURE_STALE_MINUTES = 30
EXPIRED_NOTICE_DAYS = 7
PICKER_OPTIONS = 4
STORED_OPTIONS = (2, 5)
OBJECTION_CHARS = 2_000
# How far back the empty inbox looks for a discard, since captures have no index by verdict.
DISCARD_CAPTURES = 50

# The inbox
POLL_SECONDS = 0.5
RECHECK_SECONDS = 5
ARRIVAL_GUARD_SECONDS = 0.5
TYPING_GAP_SECONDS = 0.3
# This many characters that are no key are text, not a slip, and text has longer pauses in it.
TEXT_CHARS = 2
TEXT_PAUSE_SECONDS = 2.0
# Input that follows a line this closely was pasted with it.
PASTE_GAP_SECONDS = 0.05
REST_SECONDS = 3_600
MEASURE_COLUMNS = 76
# Piped text that is not an answer may never end, as from `yes`.
PIPED_ATTEMPTS = 3
PANE_COLUMNS = 46
# How long a pane says that its question expired or was erased, before it moves on.
PARTING_SECONDS = 5
# Longer than the gap between the repeats of a held key, and shorter than a second tap takes.
REPEAT_SECONDS = 0.12
# More answers than this in one read of the terminal are a word, not a slip of the finger.
ANSWERS_AT_ONCE = 2
# From these sizes up there is room for side margins, a gap under the top rule, and spaced options.
WIDE_COLUMNS = 60
TALL_ROWS = 16
ROOMY_ROWS = 32
# On a screen this wide, the keys stay near the text instead of at the foot.
CARD_COLUMNS = 100

# Reading a transcript
LINE_BYTES = 8_000_000
NESTING_DEPTH = 200
TURN_CHARS = 12_000
REPLY_CHARS = 4_000
EXCHANGE_REPLIES = 6
DIFF_CHARS = 3_000
EXCHANGE_EDITS = 8
MASK_MARGIN_CHARS = 600
# A line longer than this has the middle of each long string cut out before it is parsed.
WHOLE_LINE_BYTES = 1_000_000
STRING_END_BYTES = 100_000
LINE_VALUES = 400_000
QUEUED_MESSAGES = 200
PATH_CHARS = 500
# How many of grask 0.1's sessions are opened in search of the one that a fork came from.
PARENTS_TRIED = 3

# An open session
IDLE_SECONDS = 1_800
IDLE_POLL_SECONDS = 1
IDLE_QUESTION_DAYS = 1
# A draft of a note that is this old was left by a hook that died.
DRAFT_NOTE_SECONDS = 1_800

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
FAILURE_DETAIL_CHARS = 400
# Only this much of each end of an error message is searched for its cause.
FAILURE_SCAN_CHARS = 4_000

# Storage
BUSY_SECONDS = 3.0
WORKER_BUSY_SECONDS = 30.0
LOG_BYTES = 1_000_000
LOG_LINE_CHARS = 1_000

# Triage
TRIAGE_CHARS = 24_000
TRIAGE_CANDIDATE_TURNS = 1_000
# With more exchanges than this, each is cut to what a prompt has room for before it is masked.
WHOLE_EXCHANGES = 100
TRIAGE_TURN_CHARS = (120, 2_500)
EARLIER_TURNS = 4
EARLIER_TURN_CHARS = 300
TRIAGE_NOTES_CHARS = 3_000
LONG_REPLY_WORDS = 150
MOMENTS = 12
KNOWN_TOPICS = 200
KNOWN_TOPICS_CHARS = 10_000
TOPIC_CHARS = 100

# The digest of shipped code
DIGEST_CHARS = 12_000
DIGEST_TEST_CHARS = 2_500
DIGEST_FILES = 60
HUNK_CHARS = 2_400
CODE_LINE_CHARS = 400
# The fewest and the most lines kept on each side of a line that the session wrote.
CONTEXT_LINES = (3, 14)
SCRATCH_FOLDERS = ("/", "/tmp", "/private/tmp", "/var/tmp")

# Supply follows demand
WAITING_BEFORE_NO_CODE = 2
CODE_QUESTIONS_A_DAY = 3
WAITING_AFTER_CATCH_UP = 3

# The excerpt that the seed and probe stages see, and that is stored with the seed
EXCERPT_CHARS = 9_000
WORDS_CODE_CHARS = 3_600
EXCHANGES_BEFORE = 1
EXCHANGES_AFTER = 2
# The most that each part of an excerpt may take, in the order in which the parts are fitted.
MOMENT_WORDS_CHARS = 1_500
MOMENT_REPLIES_CHARS = 2_400
NEARBY_WORDS_CHARS = 400
NEARBY_REPLIES_CHARS = 700
LATER_WORDS_CHARS = 200
LATER_TURNS = 8

# Seeds and questions
HYPOTHESIS_WORDS = 8
FIELD_CHARS = 1_000
SEED_QUOTES = 4
SEED_REFS = 3
PROBE_ATTEMPTS = 3
DISTRACTORS = (2, 3)
QUESTION_WORDS = 90
CODE_LINES = (2, 8)
LONG_KEY_RATIO = 1.1
LONG_KEY_MARGIN = 10
RECENT_KEYS = 8
EXTREME_KEYS = 2
REPEAT_SIMILARITY = 0.75
SAME_ANSWER_SIMILARITY = 0.6
BARE_ANSWER_WORDS = 2
EARLIER_QUESTIONS = 5

# Finishing what failed
PASSING_FAILURE_ATTEMPTS = 6
OTHER_FAILURE_ATTEMPTS = 2
SEED_RETRIES = 2

# The second visit
MISSED_DAYS = 3
PASSED_DAYS = 30
FOLLOW_UP_FAILURES = 3
FOLLOW_UPS_UNSEEN = 2
IDLE_EXCERPT_DAYS = 30

# Backing off
SKIPS_BEFORE_QUIET = 3
QUIET_DAYS = 7
UNSEEN_BEFORE_AWAY = 3

# Set-up
# Claude Code's default of 1.5 s can pass on a loaded machine, and it then kills the worker too.
HOOK_TIMEOUT_SECONDS = 10
CHECK_SECONDS = 20
DOCTOR_CAPTURES = 10
DOCTOR_FAILURES_IN_A_ROW = 3

# A first estimate of a catch-up, before the user has a history of their own
CHARS_A_TOKEN = 3.5
# The low end and the high end: dollars for a million tokens in and out, and tokens out of a call.
INPUT_USD = (3, 10)
OUTPUT_USD = (15, 25)
OUTPUT_TOKENS = (200, 3_000)
