"""English. Its rules that have no marker are in phrases.py."""

from hotstove.features.corrections.language import Language

_INSISTING = (
    r"i said|(?:i(?:'ve)? (?:already )?(?:told|asked)|how many times .{0,25}) you"
    r"(?: before| already)?(?: to)?"
)
_VERBS = (
    "activate|add|address|amend|answer|ask|avoid|be|branch|build|bump|call|change|check|commit|create|delete"
    "|deploy|do|document|edit|explain|follow|force|format|give|import|include|indent|install|keep|leave|let"
    "|lint|make|mention|merge|mock|modify|name|open|pass|pin|prefer|prefix|pull|push|put|read|rebase|rebuild"
    "|redirect|regenerate|remove|reply|rerun|respond|restart|review|run|set|show|sign|skip|sort|speak|squash"
    "|start|stick|stop|talk|tell|test|touch|treat|type|update|use|verify|wait|work|wrap|write"
)
# With no "the" after them, these are about the agent's own habits, and seldom about a program's.
_HABITS = (
    "add|check|create|delete|document|edit|follow|hard-?code|leave|log|mock|pin|put|run|store|touch|write"
)
_EACH_TIME = r"\b(?:whenever|every|each|(?:when|before|after) (?:you )?(?:add|chang|commit|edit|push|touch))"

LANGUAGE = Language(
    cues="""always never ever don dont not shouldn use uses using prefer rather stop quit avoid no nope
        remember memorize memorise mind future forward now onwards henceforth rule rules convention
        general policy every each whenever time before after when must told instead repo project codebase
        only we should""",
    fact_cues="remember memorize memorise future",
    fillers="""the a to and use using uses used run running runs always never ever not don dont t do no stop
        quit avoid instead rather than prefer over please we you i this our here repo repository project
        codebase monorepo directly anymore again more want should must is are in for of with""",
    courtesy=(
        r"no+(?=\s*[,.!:;—–-]| (?:no|do|don'?t|use|never|always|we|please|stop)\b)|nope|ok(?:ay)?|yes"
        r"|yeah|and|also|but|oh|ugh|hey|dude|claude|wait|actually|again|btw|fyi|so|please|pls|just"
        r"|(?:that'?s )?wrong|note|by the way|one more thing|thanks|thank you|good(?=[,.!])"
        r"|great(?=[,.!])|seriously|new rule|rule(?=:)"
        rf"|stop(?=[,.!])|{_INSISTING}|(?:can|could|would|will) you|i(?: want| need|'d like"
        r"| would like) you to|i(?:'d| would)? (?:prefer|rather) (?:that |if )?you|(?:make|be) sure (?:to"
        r"|(?:that )?you)|try to|you(?: should| must| need to| have to|(?:'re| are) supposed to)"
        r"|we (?:should|must)(?= always| never)|let'?s(?= always| never| stop| not .* any ?more)"
        r"|(?:it'?s |it is )?important(?: to| that you)?"
    ),
    lasting=(
        r"\b(?:from (?:now|here|this point|today) on(?:wards?| out)?|(?:going|moving) forward(?! with)"
        r"|henceforth|as a (?:general )?rule|by convention|for future reference|in (?:all )?future sessions"
        rf"|(?:in|for) (?:the )?future(?=[,:]| (?:please|always|never|don'?t|(?!work|test)(?:{_VERBS}))\b))\b"
    ),
    remember=(
        r"^(?:always )?(?:remember|memori[sz]e)(?: (?:this|that|these|the following))?"
        r"(?: for (?:later|next time|the future|future sessions))?(?:\s*[:：,—–]+\s*| - |\W*$)"
        r"|^(?:always )?remember (?:that (?=.* (?:is|are|has|have|not|only|must|\w+s|use|need|run|deploy) )"
        r"|(?=(?:we|our|i) (?!\w+[^e]ed )|(?:the|this) (?:\S+ ){1,3}(?:is|are|\w+s) ))"
        rf"|^remember to (?=use (?!the|an? )|.*{_EACH_TIME})|^(?:note )?for (?:future reference"
        r"|the future)[,:] |(?:[,;]| -)(?: so| and)?(?: please)? remember (?:this|that)\W*$"
    ),
    always=r"\b(?:always|never)\b|\bdo(?:n'?t| not) ever\b",
    order=rf"^(?:we |i want |no |(?:(?:always|never|only|don'?t|do not) )+\w|(?:{_VERBS})\b"
    r"|.*s (?:are|should|must|go) )",
    choice=r"\b(?:use|using|prefer|(?:format|lint|test|build|install|indent) with) "
    r"(?!(?:the|an?|it|its|this|that|these|those|my|your|their|option|\d+)\b)\S",
    instead=r"\binstead\b(?! of)",
    ours=r"\b(?:this|our) (?:repo\w*|monorepo|project|code ?base)\b",
    work=(
        r"\b(?:commit(?:s|ting|ted)?|push(?:es|ing)?|prs?|pull requests?|branch(?:es)?|rebas(?:e|ing)|squash"
        r"|merg(?:e|ing)|amend|tests?|lint(?:er|ing)?|formatter|typecheck|code(?:base)?|comments?|docstrings?"
        r"|emojis?|docs|documentation|readme|changelog|imports?|exports|migrations?|dependenc(?:y|ies)"
        r"|install\w*|lock ?file|semicolons?|secrets?|cred(?:ential)?s?|type hints|generated|vendor"
        r"|v(?:irtual)?env|deploy\w*|prod|production|ci|hooks|sub-?agents?|worktrees?|co-?author\w*"
        r"|ask(?:ing)?|my (?:approval|permission)|me|yourself|(?:answer|reply|respond|speak|write) in"
        r"|before you|mock\w*|files|folder|directory|schema|config)\b"
        rf"|\b(?:always|never|ever) (?:{_HABITS}) (?!(?:the|an?|it|them|to|\d+)\b)"
    ),
    product=(
        r"\b(?:(?:always|never|not) (?:be )?(?:show(?! me)|display|hide|return|throw|raise|retry|render|emit"
        r"|redirect(?! to (?:nul|/))|scroll|fall|default|send|allow|accept|reject|block|exit|crash|panic|fail"
        r"|cache|select|expand|collapse|focus|sort(?! imports)|trigger|fire|load|fetch|exceed|overlap|treat)"
        r"|buttons?|modals?|dialogs?|sidebar|dropdown|tooltip|popup|checkbox|toolbar|header|footer|screen"
        r"|page|^(?:in|for) the \w+(?<!s),|visible|click\w*|the (?:user|player|app|list|form|request"
        r"|response|input|output|value|result)s?)\b"
    ),
    task=(
        r"^(?:(?:now|next|then),? )?(?:implement|(?:write|build|create|design|generate|add|make)"
        r" (?:me )?(?:an?|some|the)|(?:update|change|extend|rewrite|refactor) the|i (?:want|need"
        r"|'d like) an?|you are (?:an?|the)|your (?:task|job) is)\b"
    ),
    fleeting=(
        r"\b(?:for now|right now|not now|yet|this time|today(?! on)|tonight|tomorrow|for the moment|yesterday"
        r"|last week|earlier|above|below|so far|still|just (?:did|ran|added)|i (?:asked|did|was)"
        r"|(?:this|that) (?:one|task|pr|change|case|run|step|phase|branch|commit|fix|function"
        r"|method|file|session|conversation|chat|class|component|script|feature|bug|test)|(?:when"
        r"|once) you(?:'re| are) done|image #|until|run into|not sure|or (?:don'?t|not)(?=[,.]|$)|i guess"
        r"|maybe|(?:we(?:'re| are)|i(?:'m| am)) (?:only |just )?(?!us|runn)\w+ing|i (?:just )?(?:sent|gave"
        r"|pasted|attached|showed|shared|uploaded|mentioned)|are on (?:\S+ ){1,2}branch|you \w+[^e]ed)\b"
    ),
    limit=(
        r"^(?:(?:but|and|well|ok|that'?s|that is|that goes|this is|i mean|at least),? )*(?:except|unless"
        r"|apart from|other than|(?:as|so) long as|provided|until|for (?:now|today)\W*$|(?:only|not|never"
        r"|just(?! to| in case)) (?:on|in|inside|for|when|while|if|until|during|with|to|after|before|this"
        r"|today|here|locally)\b)|^(?:the )?(?:only |one )?exception"
        r"|^(?:\S+ ){1,4}(?:only|excepted|(?:is|are) (?:an|the) exceptions?)\W*$"
    ),
    retraction=r"\b(?:just kidding|scratch that|ignore that|forget (?:that|it)|never ?mind\W*$)",
    reason=r",? (?:because|cause|since|as (?=(?:that|this|it|the|they|we)\b))[^.]*"
    r"|[,;] (?:it|that|they)\b[^.]*",
    condition=r"\b(?:in|inside|under|for|when|whenever|before|after|unless|without|if)\b"
    r"(?:(?! (?:never|not|use|always|instead)\b)[^,;.]|\.(?=\S))*",
    unwanted=r"\b(?:never|not|don'?t|no|stop|quit|avoid|instead of|rather than|over)\b(?: ever)?(?: use)?"
    r"(?:(?! (?:use|always|but)\b)[^,;.]|\.(?=\S))*",
)
