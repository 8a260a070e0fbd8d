"""Spanish."""

from hotstove.features.corrections.language import Language

_DO = (
    "usa|utiliza|emplea|ejecuta|corre|lanza|haz|escribe|pon|añade|agrega|incluye|pregunta|pregúntame|pide"
    "|pídeme|avísame|responde|respóndeme|contesta|habla|háblame|revisa|comprueba|verifica|actualiza|crea"
    "|instala|formatea|evita|mantén|sigue|pasa|firma|documenta|activa|trabaja|abre|deja de|prefiere|usamos"
    "|hacemos|usar|utilizar|ejecutar|hacer|escribir"
)
_DONT = (
    "uses|utilices|ejecutes|corras|hagas|escribas|pongas|añadas|agregues|incluyas|edites|modifiques|toques"
    "|cambies|borres|elimines|subas|instales|crees|dejes|guardes|menciones|vuelvas a|despliegues|comitees"
)
_CLAUSE = r"(?:(?! (?:usa|utiliza|sino|nunca|no|en vez|en lugar)\b)[^,;.]|\.(?=\S))*"

LANGUAGE = Language(
    cues="""siempre nunca jamás jamas ahora adelante futuro recuerda recordá acuérdate memoriza usa
        utiliza uses utilices usamos usar""",
    fillers="""el la los las un una de del al a y o que en con por para no nunca jamás siempre usa uses usar
        usamos utiliza utilices utilizar vez lugar sino este repo repositorio proyecto aquí favor haz
        hagas deja su ejecuta ejecutes directamente directo más es está""",
    courtesy=r"no(?=[,.!])|vale|ok|bien|bueno|oye|y|pero|además|también|por favor|porfa|gracias|ojo"
    r"|importante|por cierto|quiero que|(?:ya )?te (?:lo )?(?:dije|he dicho)(?: que)?",
    lasting=r"\b(?:a partir de (?:ahora|hoy)|(?:de|desde) (?:ahora|aqu[ií]) en adelante|desde ahora"
    r"|en adelante|en el futuro|en lo sucesivo)\b",
    remember=r"^(?:recuerda|recordá|acuérdate|memoriza)(?: siempre)?(?: (?:de )?esto| lo siguiente)?"
    r"(?:\s*[:,]\s*| (?:de )?que |\W*$)",
    always=r"\b(?:siempre(?! que)|nunca|jam[aá]s|antes de cada)\b",
    order=rf"^(?:(?:en|antes de|después de|para) [^,]{{1,40}}?,? )?(?:(?:siempre |nunca |solo )?(?:{_DO})"
    rf"|(?:no|nunca|jam[aá]s|siempre)(?: más)? (?:me )?(?:{_DONT})|nada de)\b",
    choice=r"\b(?:usa|uses|usar|usamos|utiliza|utilices)(?: siempre| nunca)? "
    r"(?!(?:el|la|los|las|una?|es[eao]|est[eao]|siempre|nunca|\d+)\b)\S",
    instead=r"\ben su lugar\b|^mejor\b",
    ours=r"\beste (?:repo\w*|proyecto)\b",
    work=r"\b(?:commits?|push|merge|rebase|prs?|ramas?|tests?|pruebas|código|comentarios|dependencias"
    r"|migraciones|documentación|generados?|secretos|emojis?|producción|pregunt\w+|pregúntame|permiso"
    r"|resp[oó]nde\w* en)\b",
    product=r"\b(?:bot[oó]n\w*|pantalla|página|formulario|ventana|menú|visible|usuarios?|devuelv\w+"
    r"|muestr\w+)\b",
    task=r"^(?:crea|escribe|implementa|construye|haz|añade|agrega|necesito|quiero|eres) una?\b",
    fleeting=r"\b(?:por ahora|de momento|todavía|aún|esta vez|hoy(?!,)|ayer|mañana|dijo|dice|no sé"
    r"|por qué|cuando termines|est[ae] (?:función|archivo|tarea|cambio|caso|rama|sesión))\b",
    limit=r"^(?:pero,? )?(?:excepto|salvo|menos en|a menos que|hasta que|(?:s[oó]lo|no|nunca) (?:en|para|por"
    r"|cuando|si|hasta|mientras|hoy|esta vez))\b",
    retraction=r"\b(?:es broma|olvídalo|olvida eso)\b",
    reason=r",? (?:porque|ya que|pues) [^.]*",
    condition=rf"\b(?:en(?! vez| lugar| su lugar)|para|cuando|antes|después|sin|si)\b{_CLAUSE}",
    unwanted=rf"\b(?:nunca|jam[aá]s|no|deja de|evita|nada de|en (?:vez|lugar) de)\b{_CLAUSE}",
)
