"""French."""

from hotstove.features.corrections.language import Language

_VERBS = (
    "(?:utilis|lanc|exécut|ajout|demand|parl|vérifi|cré|install|format|évit|gard|pass|sign|document|activ"
    "|pouss|commit|modifi|touch|supprim|laiss|préfèr|privilégi|édit|chang|rédig|travaill|arrêt|oubli"
    "|déploi)(?:ez?|er)|fais|faites|faire|écri(?:s|vez|re)|mets|mettez|mettre|inclus|répond(?:s|ez|re)"
    "|suis|ouvre"
)
_CLAUSE = r"(?:(?! (?:utilise\w*|mais|jamais|pas|au lieu|plutôt)\b)[^,;.]|\.(?=\S))*"

LANGUAGE = Language(
    cues="""toujours jamais maintenant désormais desormais dorénavant dorenavant avenir retiens retenez
        souviens souvenez rappelle mémorise utilise utilisez utiliser""",
    fillers="""le la les l un une de d du des et ou que en dans avec par pour sur ne n pas plus jamais
        toujours utilise utilisez utiliser lieu au plutôt à place ce dépôt repo projet ici on fais lance
        arrête directement non est""",
    courtesy=r"non(?=[,.!])|ok|bon|d'accord|et|mais|aussi|s'il (?:te|vous) pla[iî]t|stp|merci(?: de)?"
    r"|attention|important|au fait|il (?:ne )?faut|tu dois|je veux que tu|je te l'ai (?:déjà )?dit",
    lasting=r"\b(?:[àa] partir (?:de maintenant|d'aujourd'hui)|d[ée]sormais|dor[ée]navant|[àa] l'avenir)\b",
    remember=r"^(?:retiens|retenez|souviens-toi|souvenez-vous|rappelle-toi|mémorise)(?: bien)?"
    r"(?: (?:de )?(?:ceci|ça|cela))?(?:\s*[:,]\s*| que | qu'|\W*$)",
    always=r"\b(?:toujours(?! pas)|jamais|avant chaque)\b",
    order=r"^(?:(?:dans|avant|après|pour) [^,]{1,40}?,? )?(?:(?:on |tu )?(?:ne |n')?(?:jamais |toujours "
    r"|pas )?"
    rf"(?:{_VERBS})s?|(?:plus|pas|jamais) d[e'](?!.*,))\b",
    choice=r"\butilise[zrs]?(?: toujours| jamais| pas| plus)? "
    r"(?!(?:l[ea]?|les|une?|ce|cette|ça|toujours|jamais|pas|plus|\d+)\b)\S",
    instead=r"à la place(?! d)|\bplutôt\b(?! qu)",
    ours=r"\bce (?:dépôt|repo|projet)\b",
    work=r"\b(?:commit\w*|push|pousse\w*|merge|rebase|prs?|branches?|tests?|code|commentaires|dépendances"
    r"|migrations|documentation|changelog|générés?|secrets|emojis?|production|demande\w*|accord"
    r"|répond\w+ (?:\w+ )?en)\b",
    product=r"\b(?:boutons?|écran|page|formulaire|fenêtre|menu|visible|utilisateurs?|renvo\w+|affich\w+)\b",
    task=r"^(?:crée|écris|implémente|construis|fais|ajoute|je veux|il me faut|tu es) une?\b",
    fleeting=r"\b(?:pour l'instant|pour le moment|encore|cette fois|hier|demain|a dit|quand tu as fini"
    r"|ce(?:tte)? (?:fonction|fichier|tâche|cas|branche|session))\b",
    limit=r"^(?:mais,? )?(?:sauf|excepté|[àa] moins|jusqu|(?:seulement|uniquement|juste|pas|jamais)"
    r" (?:sur|dans|en|pour|quand|si|jusqu|aujourd|cette fois))\b",
    retraction=r"\b(?:je plaisante|je rigole|laisse tomber|oublie ça)\b",
    reason=r",? (?:parce qu|car |puisqu)[^.]*",
    condition=rf"\b(?:dans|en|pour|quand|avant|après|sans|si)\b{_CLAUSE}",
    unwanted=rf"\b(?:n(?:e |')\w+ (?:jamais|pas|plus)|jamais|pas|plus de|arrête d|évite|au lieu d|plutôt qu)"
    rf"(?: utiliser)?{_CLAUSE}",
)
