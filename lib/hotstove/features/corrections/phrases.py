"""How English says a rule, with or without a marker, as patterns over lower-case text."""

_DONT = r"(?:do not|don'?t)"
# Any word may be a verb, but for those with which a report begins: "never got", "always fails".
_VERB = (
    r"(?!\w+(?<!e)ed\b|\w+[^s\W]s\b|\w{3,}ing\b|(?:the|an?|on|in|at|with|when|to|so|too|i|it|mind|see|seen"
    r"|saw|been|had|have|heard|got|get|did|was|said|came|went|ran|made|knew|know|thought|found|took|felt|seem"
    r"|think|true|false|null|empty|red|green|slow|blank|end|same|really|worry|understand|care|bother|like"
    r"|need|want|good|nice|great|best|better|happy|fun|hard|sure)\b)[a-z]"
)
# Where nothing else marks a clause as an order, its verb has to.
_ORDER = (
    rf"(?:(?:please|also|make sure to) )*(?:{_DONT}|always|never|add|ask|build|bump|check|commit|create"
    r"|follow|document|format|import|include|install|keep|lint|make|name|pass|prefer|prefix|pull|push|put"
    r"|read|rebase|rebuild|regenerate|rerun|restart|run|sign|squash|test|update|use|write) "
)
_WORK = (
    r"\b(?:commits?|prs?|pull requests?|branch(?:es)?|tests?|code(?:base)?|comments?|docstrings?|emojis?|docs"
    r"|imports?|exports?|functions?|migrations?|dependenc(?:y|ies)|semicolons?|secrets?|variables?|scripts)\b"
)
# What happens again and again, unlike "when you are done".
_OCCASION = (
    r"(?:(?:when|before|after|if) (?:(?:you|we) )?(?:add|chang|commit|creat|deploy|edit|merg|modify|open|push"
    r"|releas|touch|updat|writ)|(?:whenever|(?:every|each|any) ?time) (?:you|we))"
)
_EVERY_TIME = (
    r"\b(?:(?:before|after|on|for|with|in) (?:every|each) (?:commit|push|pr|pull request|change|edit|release)"
    r"|(?:whenever|(?:every|each|any) ?time) you|before (?:you (?:commit|push)|committing|pushing))\b"
    r"|, always$"
)
_OVER = r"(?:not(?! just| sure)|never|instead of|rather than)"
_OURS = r"(?:this|our) (?:repo|repository|monorepo|project|code ?base)"
_WE_USE = rf"(?:(?:here )?we(?:'re| are)?|{_OURS}) us(?:es?|ing) "
_BY_NAME = r"(?!the\b|an?\b|option\b|\d|yours\b|mine\b)"

# Each shape of a rule: the words of which it needs one, so that most are never compiled, and its score.
# With a `+`, it needs one from each side.
RULES = (
    (
        "always never",
        rf"(?:we |(?:{_OCCASION}|for |in ).{{1,80}} (?<! it )(?<! can ))?(?:always|never,?) {_VERB}",
        0.75,
    ),
    ("when whenever time before after", rf"{_OCCASION}.{{1,80}}(?<! it )(?<! i )\b{_ORDER}", 0.7),
    ("every each whenever time before always", rf"{_ORDER}.*(?:{_EVERY_TIME})", 0.7),
    (
        "use run + not never instead rather",
        rf"(?:use|run) (?!is |was ){_BY_NAME}(?:\S+ ){{1,5}}{_OVER} \S",
        0.7,
    ),
    ("we this our + not never instead rather", rf"(?:{_WE_USE}|we {_ORDER}|we \w+ with ).* {_OVER} \S", 0.7),
    ("instead", rf"use the \S+ instead of {_BY_NAME}|instead of {_BY_NAME}\S+(?: \S+)?,? {_ORDER}", 0.65),
    ("instead", rf"use {_BY_NAME}\S+ instead$", 0.65),
    ("use + everywhere all", rf"use .* (?:everywhere|(?:on|in|for) all (?:\w+ )?{_WORK})", 0.65),
    ("use + for", rf"use {_BY_NAME}\S+(?: \S+)? for (?:\w+ )?\w+[^s]s$", 0.55),
    ("prefer", rf"(?:i |we )?prefer {_BY_NAME}\D+$", 0.65),
    ("only", rf"(?:we are [\w -]{{3,30}}, )?we only (?:use|do) |only (?:ever {_VERB}|use \D+$)", 0.65),
    ("only", rf"only {_ORDER}.*\b(?:when|if|after) i (?:ask|tell|say)", 0.65),
    ("we + don dont not", rf"we {_DONT} {_VERB}", 0.65),
    ("here", rf"(?:{_WE_USE}|we (?:squash|rebase|write|follow) ).*\bhere\b", 0.65),
    (
        "in for + repo repository monorepo project codebase",
        rf"(?:we |use ){_VERB}.* in {_OURS}|(?:in|for) {_OURS},? (?:we |{_ORDER}|\w+s {_VERB})",
        0.65,
    ),
    ("convention rule policy", r"(?:our|the) (?:\w+ )?(?:convention|rule|policy) (?:here )?is \S+ \S", 0.65),
    ("use using ever", rf"{_DONT} (?:ever|use) |(?:stop|quit|avoid) using ", 0.65),
    (
        "should must",
        r"(?!the (?:\S+ )?\S+ should (?!never be \w+ed))(?:\S+ ){1,6}(?:should|must) "
        r"(?:never|always|not\b.*\bever\b)(?! have (?:been|\w+ed))",
        0.65,
    ),
    (
        "should must need needs",
        rf"(?=every new |(?:\S+ ){{0,3}}{_WORK})(?:(?:all|every|each) (?:\S+ ){{1,3}}(?:should|must|needs?)"
        r"|(?:\w+ ){0,2}\w+s must|commit messages should) (?!pass\b|work\b|have \w+ed\b|\w+ing\b)",
        0.6,
    ),
    ("never", r"(?:[a-z]+ ){1,2}[a-z]+s are never (?!\w+ed\b)|\w+s \w+ (?:\S+ ){1,4}\S+, never ", 0.55),
    ("want", rf"i {_DONT} (?:ever )?want (?!to (?!see)|the\b).*{_WORK}|i never want ", 0.55),
    (
        "no",
        rf"no (?!.*\b(?:is|are|was|were|the|errors?|\w+ed|\w+ing)\b)(?:more .*{_WORK}|.* ever$"
        rf"|.* in .*{_WORK}|(?:emojis?|comments|semicolons|docstrings),? please)",
        0.55,
    ),
)
# These two are rules only where what surrounds them says so.
PROHIBITION = (
    rf"{_DONT} (?!forget|do\b|stop\b|proceed|continue){_VERB}|(?:stop|quit) (?!working)\w+ing |avoid \w"
)
# People say these again and again, and mean one task each time.
TASK_SCOPE = (
    rf"{_DONT} (?:[\w-]+ (?:the|an?|any|my) \w+(?: \w+)?|(?:change|commit|edit|make|modify|push|touch|write)"
    r" (?:code|changes|files|code changes))\W*(?:$|, )"
)
REPLACEMENT = rf"(?:use |{_WE_USE}){_BY_NAME}\S+(?: \S+){{0,4}}$|use .* {_OVER} \S+ \S|run .* with `"

# What may open a clause without being part of its rule.
LATER = rf"(?:next time|in general)(?=[,:]| {_ORDER})"
REMINDER = rf"remember to|(?:keep|bear) in mind(?: that)?|{_DONT} forget (?:to|that)"
NEGATION = (
    r"not(?: to)?(?= \w+ )|didn'?t|dont|you (?:should|must)n'?t|you(?:'re| are) not (?:allowed|supposed) to"
    r"|.{0,60}?\bit'?s better (?:not|never) to"
)

PLEASANTRY = r"(?:\S+ )?(?:thanks|thank you|good|great|nice|ok|okay|perfect|cool|works|fine|no)\W*$"
CORRECTING = (
    r"^(?:no+|nope|wrong|that'?s (?:wrong|not how))\b(?:\s*[,.!:;—–-]| use| we)"
    r"|i said|(?:told|asked) you|how many times|\byou (?:keep \w+ing|.* again\b)"
)
REQUEST = (
    r"\b(?:you(?: please)? (?:stop \w+ing|never|avoid|not use|always (?=" + _ORDER + "))|how many times)"
)
NEXT_CLAUSE = rf"(?:[,:;]| -| but)(?: and| so| but)? (?=(?:please )?(?:{_DONT}|never|always|we|stop \w+ing) )"
NEXT_CLAUSE_CUES = "do don dont never always we stop"
BINDS_THE_NEXT_CLAUSE = (
    r"""^(?:if|when|unless|on|in|for) |\b(?:says?|said|wrote|told me|\w+ that \w+s)\b|["“]|(?:^| )'"""
)
# What follows any other colon is text to work on, or part of a task.
OWN_HEADING = (
    r"\b(?:rules?|orders?|things?|heads up|reminder|note|important|request|preferences?|again|before)$"
)
ONE_OFF = (
    r"\b(?:for now|right now|not now|yet|this time|today|tonight|for the moment|yesterday|last week|above"
    r"|below|so far|(?:this|that) (?:one|task|pr|change|case|run|step|phase|branch|commit|fix)|image #)\b"
)
BECAUSE = r",? (?:because|cause|since|as (?=(?:that|this|it|the|they|we)\b))|[,;] (?:it|that|they)\b"
HABIT = r"\b(?:every time|each time|directly|by hand|manually|any ?more|again|without|unless)\b"
LEANING = r"\b(?:it|its|this|that|these|those|them|there|now|one|both|anything|any changes)\b"
LEANING_OBJECT = r"(?:\S+ ){1,3}(?:it|this|that|them|these|those)(?:$|,| again)|(?:it|this|that)\b"
NOT_LEANING = rf"{_OURS}|`[^`]*`"
