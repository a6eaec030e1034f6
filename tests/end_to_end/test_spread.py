"""What else an action touches, against a real systemd."""

import pytest

from channels.phrases import Phrase
from tests.lab.daemon import AGE
from tests.lab.systemd import SLEEPS, unit


@pytest.mark.parametrize("tie", ["Requires", "BindsTo", "PartOf"])
def test_the_question_names_what_a_restart_spreads_to(helen, manager, tie):
    proxy = manager.add(SLEEPS)
    web = manager.add(SLEEPS, f"{tie}={proxy}\nAfter={proxy}")
    manager.add(SLEEPS, f"{tie}={proxy}", start=False)
    bystander = manager.add(SLEEPS, f"Wants={proxy}")
    helen.configure(units={"traefik": unit(proxy), "web": unit(web), "bystander": unit(bystander, [])}).start()
    before = [manager.show(name) for name in (web, bystander)]
    assert helen.says("What breaks if I restart Traefik?", f"That also restarts web, {AGE}.")["outcome"] is None
    assert helen.ask("yes")["outcome"] is None
    assert helen.ask("restart traefik")["advisory"] == "Restart traefik on this machine, which also restarts web?"
    assert helen.ask("yes")["outcome"] == "verified"
    assert [manager.show(name) == run for name, run in zip((web, bystander), before, strict=True)] == [False, True]


@pytest.mark.parametrize("verb", ["restart", "stop"])
def test_nothing_runs_if_a_chain_reaches_a_protected_unit(helen, manager, verb):
    proxy = manager.add(SLEEPS)
    middle = manager.add(SLEEPS, f"Requires={proxy}")
    database = manager.add(SLEEPS, f"PartOf={middle}")
    helen.configure(units={"proxy": unit(proxy), "database": unit(manager.alias(database), [])}).start()
    first = manager.show(proxy)
    reply = helen.ask(f"{verb} the proxy")
    assert (reply["advisory"], reply["outcome"]) == (f"{Phrase.WOULD_SPREAD.advisory} It would {verb} database.", None)
    assert (helen.ask("yes")["outcome"], manager.show(proxy)) == (None, first)


def test_a_protected_unit_cannot_be_reached_under_another_name(helen, manager, hosts):
    hosts.add("atlas")
    database = manager.add(SLEEPS)
    units = {"database": unit(database, []), "twin": unit(database), "alias": unit(manager.alias(database))}
    helen.configure(hosts={"atlas": {"ssh": "atlas"}}, units=units | {"far": unit(database, host="atlas")}).start()
    helen.says("anything broken", "All four.*")
    for name in ("twin", "alias", "far"):
        assert helen.ask(f"restart {name}")["advisory"].startswith(Phrase.WOULD_SPREAD.advisory)


@pytest.mark.parametrize(("tie", "running", "effect"), [("Conflicts", True, "stop"), ("Requires", False, "start")])
def test_a_start_may_not_stop_or_start_a_protected_unit(helen, manager, tie, running, effect):
    database = manager.add(SLEEPS, start=running)
    web = manager.add(SLEEPS, f"{tie}={database}", start=False)
    helen.configure(units={"web": unit(web), "database": unit(database, [])}).start()
    assert helen.ask("start web")["advisory"] == f"{Phrase.WOULD_SPREAD.advisory} It would {effect} database."


@pytest.mark.parametrize(("allow", "phrase"), [([], Phrase.WOULD_SPREAD), (["restart"], Phrase.SPREAD_GREW)])
def test_the_spread_is_checked_again_at_the_yes(helen, manager, allow, phrase):
    proxy = manager.add(SLEEPS)
    web = manager.add(SLEEPS, f"Requires={proxy}", start=False)
    helen.configure(units={"proxy": unit(proxy), "web": unit(web, allow)}).start()
    first = manager.show(proxy)
    assert helen.ask("restart the proxy")["outcome"] == "proposed"
    manager.systemctl("start", web)
    assert helen.ask("yes")["advisory"].startswith(phrase.advisory)
    assert manager.show(proxy) == first


@pytest.mark.parametrize(
    "setting", ["OnSuccess=exit.target", "OnFailure=exit.target", "SuccessAction=exit", "FailureAction=exit-force"]
)
def test_a_job_whose_end_would_power_off_is_not_run(helen, manager, setting):
    backup = manager.add("Type=oneshot\nExecStart=/bin/true", setting, start=False)
    helen.configure(units={"backup": unit(backup, ["run"])}).start()
    assert helen.ask("run the backup")["advisory"].startswith(f"{Phrase.WOULD_SPREAD.advisory} It would start exit")


@pytest.mark.parametrize(("tie", "outcome"), [("OnSuccess", None), ("OnFailure", "proposed")])
def test_a_protected_sequel_blocks_a_stop_and_a_failure_handler_does_not(helen, manager, tie, outcome):
    prune = manager.add(SLEEPS, start=False)
    web = manager.add(SLEEPS, f"{tie}={prune}")
    helen.configure(units={"web": unit(web), "prune": unit(prune, [])}).start()
    reply = helen.ask("stop web")
    assert (reply["outcome"], "It would start prune." in reply["advisory"]) == (outcome, outcome is None)


def test_helen_never_stops_herself(helen, manager):
    base = manager.add(SLEEPS)
    name = helen.install(manager, more=f"[Unit]\nRequires={base}")
    helen.configure(units={"base": unit(base), "assistant": unit(name)})
    manager.systemctl("start", name)
    for order in ("restart the assistant", "stop base"):
        assert helen.ask(order)["advisory"] == Phrase.WOULD_STOP_ME.advisory
