"""Portuguese."""

from hotstove.features.corrections.language import Language

_VERBS = (
    "use|usa|utilize|rode|roda|execute|faça|escreva|escreve|coloque|adicione|inclua|pergunte|peça|avise"
    "|responda|fale|revise|verifique|atualize|crie|instale|formate|evite|mantenha|siga|passe|documente|ative"
    "|abra|edite|modifique|altere|mexa|apague|remova|suba|deixe|commite|comite|prefira|pare de|usamos|usar"
    "|rodar|fazer|dê"
)
_CLAUSE = r"(?:(?! (?:use|utilize|mas|nunca|não|em vez|ao invés|no lugar)\b)[^,;.]|\.(?=\S))*"

LANGUAGE = Language(
    cues="sempre nunca jamais agora diante frente futuro lembre lembra memorize use utilize usamos usar",
    fillers="""o a os as um uma de do da dos das e ou que em no na com por para pra não nao nunca jamais
        sempre use usa usar usamos utilize vez invés lugar neste nesse repo repositório projeto aqui favor
        faça pare rode execute direto diretamente mais é está disso""",
    courtesy=r"n[ãa]o(?=[,.!])|ok|beleza|certo|e|mas|também|por favor|obrigad[oa]|importante|aliás"
    r"|quero que você|(?:eu )?já (?:te )?(?:disse|falei)(?: que)?",
    lasting=r"\b(?:a partir de (?:agora|hoje)|de agora em diante|daqui (?:pra|para|em) (?:a )?(?:frente"
    r"|diante)|no futuro|doravante)\b",
    remember=r"^(?:lembre(?:-se)?|lembra|memorize)(?: sempre)?(?: (?:d?isso|d?isto))?"
    r"(?:\s*[:,]\s*| (?:de )?que |\W*$)",
    always=r"\b(?:sempre(?! que)|nunca|jamais|antes de cada)\b",
    order=r"^(?:(?:neste|nesse|antes de|depois de|para) [^,]{1,40}?,? )?"
    rf"(?:(?:sempre|nunca|jamais|n[ãa]o|só) )?(?:mais )?(?:me )?(?:{_VERBS}|nada de)\b",
    choice=r"\b(?:use|usar|usamos|utilize)(?: sempre)? (?:(?:o )(?=\S+(?: para| em vez|\W*$))|"
    r"(?!(?:[oa]s?|uma?|ess[ea]|est[ea]|isso|sempre|\d+)\b))\S",
    instead=r"\b(?:em vez disso|ao invés disso|no lugar(?! d))",
    ours=r"\bnes[ts]e (?:repo\w*|projeto)\b",
    work=r"\b(?:com+it\w*|push|merge|rebase|prs?|branch\w*|testes?|código|comentários|dependências|migrações"
    r"|documentação|gerados?|segredos|emojis?|produção|pergunt\w+|permissão|responda em)\b",
    product=r"\b(?:bot[ãõ]\w+|tela|página|formulário|janela|menu|visível|usuários?|retorn\w+|mostr\w+"
    r"|exib\w+)\b",
    task=r"^(?:crie|escreva|implemente|construa|faça|adicione|preciso de|quero|você é) uma?\b",
    fleeting=r"\b(?:por enquanto|por agora|ainda|des[ts]a vez|hoje(?!,)|ontem|amanhã|disse|diz|não sei"
    r"|por qu[eê]|quando terminar|n?es[ts][ae] (?:função|arquivo|tarefa|caso|branch|sessão))\b",
    limit=r"^(?:mas,? )?(?:exceto|salvo|menos n[oa]s?|a menos que|até|(?:s[oó]|apenas|somente|n[ãa]o|nunca)"
    r" (?:em|n[oa]s?|para|por|quando|se|até|enquanto|hoje|des[ts]a vez))\b",
    retraction=r"\b(?:brincadeira|esquece|deixa pra lá)\b",
    reason=r",? (?:porque|pois|já que) [^.]*",
    condition=rf"\b(?:em(?! vez)|para|quando|antes|depois|sem|se)\b{_CLAUSE}",
    unwanted=r"\b(?:nunca|jamais|n[ãa]o|pare de|evite|nada de|(?:em vez|ao invés|no lugar) d[eoa])\b"
    rf"(?: mais)?(?: use| utilize)?{_CLAUSE}",
)
