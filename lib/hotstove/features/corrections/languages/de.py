"""German."""

from hotstove.features.corrections.language import Language

_STEMS = (
    "verwend|benutz|nutz|führ|start|schreib|mach|füg|frag|antwort|prüf|aktualisier|erstell|installier"
    "|formatier|vermeid|halt|push|committ?|änder|bearbeit|lösch|lass|dokumentier|aktivier|arbeit|setz|leg"
    "|hör|fass"
)
_CLAUSE = r"(?:(?! (?:sondern|aber|nie|niemals|nicht|statt|anstatt)\b)[^,;.]|\.(?=\S))*"

LANGUAGE = Language(
    cues="""immer stets nie niemals jetzt sofort nun zukunft künftig zukünftig merk merke denk denke
        verwende verwenden benutze benutzen nutze nutzen nimm""",
    fillers="""der die das den dem ein eine einen und oder in im mit für auf zu von nicht nie niemals immer
        stets kein keine verwende verwenden benutze benutzen nutze nutzen nimm statt anstatt stattdessen
        sondern bitte diesem repo projekt hier wir du direkt mehr ist""",
    courtesy=r"nein|ok(?:ay)?|gut|und|aber|außerdem|bitte|danke|wichtig|übrigens|wie gesagt|nochmal"
    r"|du (?:sollst|musst|darfst)",
    lasting=r"\b(?:ab (?:jetzt|sofort|heute)|von (?:nun|jetzt) an|in zukunft|(?:zu)?künftig)\b(?: bitte)?",
    remember=r"^(?:merke? dir|denke? (?:immer )?da?ran)(?: bitte)?(?: das| folgendes)?"
    r"(?:\s*[:,]\s*(?:dass )?|\W*$)",
    always=r"\b(?:immer(?! noch| wenn| wieder)|stets|(?<!noch )nie(?:mals)?|vor jedem)\b",
    order=rf"^(?:wir )?(?:(?:{_STEMS})(?:e|en|e?st du)?|nimm|sprich|keine?(?!.*,))\b"
    r"|^(?:immer|stets|nie|niemals|nicht|nur|vor|in diesem|\S+ (?:statt|immer|nie|niemals))\b"
    rf"(?!.* (?:ich|wir|sie|soll\w*|kann|könn\w+|wird|werden|ist|sind)\b).* \w*(?:{_STEMS}|test|bau)e?n\W*$",
    choice=r"\b(?:verwende|benutze|nutze|nimm|wir \w+en)(?: bitte| immer| nie| niemals)* "
    r"(?!(?:d(?:er|ie|as|en)|ein\w*|dies\w*|bitte|immer|nie|niemals|\d+)\b)\S"
    r"|\b(?:immer|nie|niemals|statt) \S+ (?:verwenden|benutzen|nutzen)\b",
    instead=r"\bstattdessen\b",
    ours=r"\bdiesem (?:repo\w*|projekt)\b",
    work=r"\b(?:commit\w*|push\w*|merge\w*|rebase\w*|prs?|branch\w*|tests?|code|kommentare?|abhängigkeiten"
    r"|migrationen|dokumentation|generierten?|secrets|emojis?|produktion|frag\w*|antworte\w*)\b",
    product=r"\b(?:buttons?|schaltfläche|seite|formular|fenster|menü|sichtbar|(?:be)?nutzer|zurückg\w+"
    r"|\w*zeig\w*)\b",
    task=r"^(?:erstelle|schreibe?|implementiere|baue?|füge|ich brauche|ich möchte|du bist) ein",
    fleeting=r"\b(?:vorerst|erstmal|noch|diesmal|(?<!ab )heute|gestern|morgen|sagte?|meinte"
    r"|diese[mr]? (?:funktion|datei|aufgabe|fall|branch|sitzung))\b",
    limit=r"^(?:aber,? )?(?:au(?:ß|ss)er|ausgenommen|es sei denn|solange|(?:nur|nicht|nie) (?:auf|in|im|für"
    r"|bei|wenn|bis|solange|heute|diesmal))\b",
    retraction=r"\b(?:nur spa(?:ß|ss)|vergiss (?:es|das))\b",
    reason=r",? (?:weil|denn|da) [^.]*",
    condition=rf"\b(?:in|im|für|wenn|vor|bevor|nach|ohne)\b{_CLAUSE}",
    unwanted=rf"(?:^\w+ (?=ni))?\b(?:nie|niemals|nicht|keine?n?|vermeide|hör auf,?|(?:an)?statt)\b{_CLAUSE}",
)
