"""Reading a Claude Code transcript. Start at `reader`, which the rest of grask uses.

`index` makes one pass over the `records` of a file, and keeps their places in `marks`. It asks
`authorship` and `queued` whose words a record holds, `branches` what a rewind undid, and `tools`
(with `shell` and `looked_at`) what the agent did to files. `history` merges that with the logs of
`subagents`. On demand, `shipped` replays one file's history into a `known_file`.
"""
