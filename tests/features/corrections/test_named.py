import pytest
from msgspec.structs import asdict

from hotstove.features.corrections.named import trigger_and_tags


@pytest.mark.parametrize(
    ("text", "match", "tags"),
    [
        ("Always use pnpm, never npm.", {"commands": ["npm"]}, ["prefers:pnpm", "avoids:npm"]),
        ("npmではなくpnpmを使って。", {"commands": ["npm"]}, ["prefers:pnpm", "avoids:npm"]),
        ("Never use git add -A.", {"commands": ["git add -A"]}, ["avoids:git add -A"]),
        ("Always run `just fmt` first.", {"commands": ["just fmt"]}, ["prefers:just fmt"]),
        ("Never run terraform apply without asking.", {"commands": ["terraform apply"]}, []),
        ("Never push to main.", {"commands": ["git push"]}, []),
        ("Never edit anything under src/generated.", {"paths": ["src/generated"]}, []),
        ("Never commit .env files.", {"terms": ["git commit", ".env"]}, []),
        ("Never change package.json by hand.", {"paths": ["package.json"]}, []),
        ("Always make the Node.js docs short and/or plain.", {}, []),
        ("Never use `any`.", {}, []),
        ("Never redirect to nul. Use /dev/null instead.", {}, []),
    ],
)
def test_what_a_rule_names(text, match, tags):
    trigger, found = trigger_and_tags(text)
    assert ({name: values for name, values in asdict(trigger.match).items() if values}, found) == (
        match,
        tags,
    )
    assert trigger.on == ["post-tool" if match else "session-start"]
