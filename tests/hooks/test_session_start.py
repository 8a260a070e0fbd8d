from tests.support import git


def test_terms_match_the_repositorys_name_and_the_branch(add, hook, project):
    git(project, "remote", "add", "origin", "git@example.com:acme/storefront.git")
    for term in ("Storefront", "billing", "warehouse"):
        add(f"About {term}.", "session-start", "--match-terms", term)
    assert hook("SessionStart", source="startup").lessons == ["About Storefront."]
    git(project, "switch", "-c", "fix/billing-totals")
    told = hook("SessionStart", source="startup", session_id="s2").lessons
    assert sorted(told) == ["About Storefront.", "About billing."]
