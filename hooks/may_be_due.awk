# Whether a lesson may be due after a tool call. Exit 0 means that none is, so hook.sh starts no Python.
# Whatever is unclear exits 3. lib/hotstove/hooks/tool_filter.py writes the rules and describes them.
# The payload is the JSON on stdin, which may be cut short. It is printed again, for Python.
# This is POSIX awk, for the C locale.

BEGIN {
    while ((getline line) > 0) {
        print line
        payload = payload line "\n"
    }
    # From here on, each backslash begins an escape, and each double quote begins or ends a string.
    gsub(/\\\\/, "\001", payload)
    gsub(/\\"/, "\002", payload)
    read_call(payload)
    folder = ENVIRON["HOTSTOVE_FOLDER"]
    if ((getline line <(folder "/.rules")) < 1 || line != ENVIRON["HOTSTOVE_VERSION"] || line == "") exit 3
    spent_file = folder "/.spent." session "." agent
    if ((getline other <spent_file) > 0 && other == line)
        while ((getline other <spent_file) > 0) spent[other] = 1
    while ((getline line <(folder "/.rules")) > 0) {
        if (line == "end") exit 0
        count = split(line, clauses, "\t")
        if (clauses[1] in spent) continue
        for (at = 2; at <= count && holds(clauses[at]); at++) ;
        if (at > count) exit 3
    }
    exit 3
}

function read_call(payload,    at, head, input, output, event, tool, cwd, failed, shell, parts, root) {
    if (!(at = index(payload, "\"tool_input\":"))) exit 3
    head = substr(payload, 1, at - 1)
    input = output = substr(payload, at + 13)
    event = field(head, "hook_event_name"); tool = field(head, "tool_name"); cwd = field(head, "cwd")
    session = field(head, "session_id"); agent = field(head, "agent_id")
    failed = event == "PostToolUseFailure"
    shell = tool == "Bash" || tool == "PowerShell"
    if (!(failed || event == "PostToolUse") || tool == "" || cwd == "" || depth(head) != 1) exit 3
    if (session agent !~ /^[A-Za-z0-9_-]+$/ || index(input, "\"agent_id\"")) exit 3
    if (!failed && (at = index(input, "\"tool_response\":"))) {
        output = substr(input, at + 16)
        input = substr(input, 1, at - 1)
        if (depth(input) != 0) exit 3
    }
    # Nothing is read from what another tool returns, so its end is not needed.
    if (!(failed || shell) && input != output) output = ""
    else if (depth(payload) != 0) exit 3

    failed = failed || index(output, "\"timedOutAfterMs\"") || index(output, "Command timed out after")
    if (shell && split(input, parts, /"command":/) == 2) input = "\"" field(input, "command") "\""
    keep_words(shell ? input " " tool : tool)
    text["s"] = (failed ? "failed " : "") (shell ? "shell " : "")
    root = ENVIRON["HOTSTOVE_ROOT"]
    if (index(input, root) || index(cwd, root) != 1 || index(input, "\\/")) text["s"] = text["s"] "inside "
    input = "\"" cwd "\" " input
    if (leaves(input, root)) text["s"] = text["s"] "outside"
    gsub(/\001\\n/, "", input)  # A command's line that goes on in the next.
    gsub(/\\u001[bB]\[[0-9;]*[A-Za-z]/, "", output)  # Colours.
    keep("t", tool); keep("i", input); keep("o", output)
    # Error messages are only put in lower case, which makes plain letters of just two others.
    text["e"] = text["o"] (is_unclear["o"] ? "\002" : "")
    is_unclear["e"] = output ~ /\342\204\252|\304\260|\\u/
}

function field(json, name) {
    if (!match(json, "\"" name "\": ?\"[^\"]*")) return ""
    json = substr(json, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
    return substr(json, index(json, "\"") + 1)
}

# How many objects are open at the end. A string that is left open counts as one.
function depth(json) {
    gsub(/"[^"]*"/, "", json)
    return index(json, "\"") ? 99 : gsub(/[{]/, "", json) - gsub(/[}]/, "", json)
}

# Whether it may name a place outside the project, which a link could lead back into.
function leaves(input, root,    at) {
    while (root != "" && (at = index(input, root))) {
        if (substr(input, at + length(root), 1) ~ /[A-Za-z0-9_.-]/) return 1
        input = substr(input, 1, at - 1) "." substr(input, at + length(root))
    }
    gsub(/\/dev\/null/, "", input)
    return input ~ /([^A-Za-z0-9_.*\/:-]|\\[nt])(\/|\001)[^ "]/ || input ~ /[^.]\.\.[^.A-Za-z0-9]/
}

# In lower case, and without the quotes that a shell would remove.
function keep(name, value) {
    gsub(/\342[\200\206\207\224-\236]|\360\237[\214-\247]/, " ", value)  # These symbols fold to no letter.
    # Other letters may fold to plain ones, and an escape may stand for any.
    is_unclear[name] = value ~ /[\302-\364]|\\u/
    gsub(/[\001\002"'$\\]/, "", value)
    text[name] = tolower(value)
}

# Each between spaces. A backslash may part two words, as in a path, or join them, as an escape does.
function keep_words(value,    parted) {
    is_unclear["w"] = value ~ /\\u/
    parted = value
    gsub(/\001\\r\\n|\001\\n/, "", value)
    gsub(/[\001\002"'$]/, "", value)
    value = " " value " " parted " "
    gsub(/\\[bfnrt]|[^A-Za-z0-9]/, " ", value)
    text["w"] = tolower(value)
}

function holds(clause,    signs, count, at, name) {
    count = split(clause, signs, "\037")
    for (at = 1; at <= count; at++) {
        name = substr(signs[at], 1, 1)
        if (is_unclear[name] || index(text[name], substr(signs[at], 2))) return 1
    }
    return 0
}
