import os
import subprocess
from itertools import permutations

import pytest

from gotchalab import commits
from test_layout import with_the_standard_library_alone


def git(folder, *arguments, feed=None):
    clean = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(["git", "-C", folder, *arguments], input=feed, env=clean).decode().strip()


def write(path, content, mode=b"100644"):
    return b"M %s inline %s\ndata %d\n%s\n" % (mode, path, len(content), content)


def make(folder, changes, parents=None, *options):
    """Commit n makes changes[n], and follows commit n − 1 unless `parents` says otherwise."""
    stream = b""
    for n, change in enumerate(changes):
        links = (parents or {}).get(n, [n - 1] if n else [])
        stream += b"reset refs/heads/main\ncommit refs/heads/main\nmark :%d\n" % (n + 1)
        stream += b"committer A <a@example.com> %d +0000\ndata 9\nsecret %02d\n" % (10**9 + n, n)
        stream += b"".join(
            b"%s :%d\n" % (b"merge" if i else b"from", link + 1) for i, link in enumerate(links)
        )
        stream += change
    git(folder.parent, "init", "-q", "-b", "main", *options, folder)
    git(folder, "fast-import", "--quiet", feed=stream)
    return folder


def numbered(history):
    return {(history.nodes.index(a), history.nodes.index(b)) for a, b in history.edges}


def everything(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


ODDITIES = [
    write(b"a", b"one \r\n") + write(b"caf\xe9 [1].txt", b"x"),
    write(b"image", b"\0\1\2"),
    b"",
    b"D a\n" + write(b"b", b"one \r\n"),
    write(b"a/inside", b"now a folder\n"),
    write(b"image", b"\0\3"),
    b"M 160000 %s sub\n",
    write(b"caf\xe9 [1].txt", b"x", b"100755"),
    b"D a/inside\n",
    write(b"a", b"b", b"120000"),
]
ODD_EDGES = {(0, 3), (3, 4), (1, 5), (0, 7), (4, 8), (8, 9)}


@pytest.fixture
def odd(tmp_path, request):
    algorithm = getattr(request, "param", "sha1")
    link = b"1" * (40 if algorithm == "sha1" else 64)
    changes = [change.replace(b"%s", link) for change in ODDITIES]
    return make(tmp_path / "odd", changes, None, f"--object-format={algorithm}")


@pytest.mark.parametrize("odd", ["sha1", "sha256"], indirect=True)
def test_oddities_are_read_and_replayed_and_the_repository_is_untouched(odd, tmp_path):
    for name in ("post-index-change", "reference-transaction", "pre-applypatch"):
        (hook := odd / ".git/hooks" / name).write_text(f"#!/bin/sh\ntouch {tmp_path}/hooked\n")
        hook.chmod(0o755)
    before = everything(odd)
    history = commits.from_git(odd)
    assert list(history.nodes) == git(odd, "rev-list", "--reverse", "HEAD").split()
    assert numbered(history) == ODD_EDGES
    assert history.score(history.nodes).edit_distance == 0
    assert all(history.replay(history.sample(seed)).same_tree for seed in range(3))
    assert history.last(6).replay(history.last(6).sample())
    assert history.replay(history.nodes[::-1]).stuck_at in history.nodes
    assert everything(odd) == before
    assert not (tmp_path / "hooked").exists()


def test_settings_and_an_inherited_git_dir_change_nothing(odd, tmp_path, monkeypatch):
    plain = commits.from_git(odd)
    (order := tmp_path / "order").write_text("image\n")
    settings = f"""
        diff.renames=copies diff.noprefix=true diff.external=false diff.ignoreSubmodules=all diff.orderFile={order}
        log.showSignature=true log.showRoot=false log.diffMerges=off core.abbrev=5 core.quotePath=false color.ui=always
        i18n.logOutputEncoding=UTF-16 format.pretty=oneline apply.whitespace=error core.autocrlf=true diff.context=0"""
    for setting in settings.split():
        git(odd, "config", "--file", tmp_path / "global", *setting.split("="))
    git(odd, "replace", "--graft", plain.nodes[5], plain.nodes[0])
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "global"))
    monkeypatch.setenv("GIT_DIR", str(make(tmp_path / "other", [b""]) / ".git"))
    (inner := odd / "folder").mkdir()
    history = commits.from_git(inner)
    assert (history.nodes, history.edges) == (plain.nodes, plain.edges)
    assert history.replay(history.sample())


def test_an_octopus_merge_of_several_roots(tmp_path):
    changes = [write(b"%d" % n, b"x") for n in range(3)] + [
        write(b"1", b"x") + write(b"2", b"x"),
        write(b"2", b"y"),
    ]
    repo = make(tmp_path / "r", changes, {1: [], 2: [], 3: [0, 1, 2]})
    git(repo, "checkout", "-q", "--detach")
    by_parents, by_files = commits.from_git(repo, by="parents"), commits.from_git(repo)
    assert (by_parents.count(), numbered(by_files)) == (6, {(1, 2)})
    assert by_files.replay(by_files.sample())
    with pytest.raises(ValueError, match='by="files"'):
        by_parents.replay(by_parents.nodes)


def test_a_range_and_paths_to_ignore(tmp_path):
    noise = (b"CHANGELOG.md", b"web/yarn.lock", b"docs/api/index.md")
    changes = [write(b"%d" % n, b"x") + b"".join(write(path, b"%d" % n) for path in noise) for n in range(5)]
    repo = make(tmp_path / "r", changes)
    assert commits.from_git(repo, "HEAD~3..HEAD", None).count() == 1
    chained = commits.from_git(repo, ignore="*.lock, docs/")
    assert repr(chained) == "History of 5 commits, with 4 edges. Touched most often: CHANGELOG.md (5)."
    history = commits.from_git(repo, "HEAD~3..HEAD", ignore=["CHANGELOG.md", "*.lock", "./docs/api"])
    assert history.count() == 6
    assert all(history.replay(order) for order in permutations(history.nodes))


def test_patches_that_apply_in_the_wrong_order_can_still_differ(tmp_path):
    repo = make(tmp_path / "r", [write(b"f", b"%d" % n) for n in (0, 1, 0, 1, 2)])
    history = commits.from_git(repo, last=4)
    assert history.replay([history.nodes[n] for n in (2, 1, 0, 3)]).same_tree
    with pytest.warns(UserWarning, match="identical"):
        history.export_task(tmp_path / "task", tmp_path / "key.json")
    repo = make(tmp_path / "s", [write(b"f", b"x", mode) for mode in (b"100644", b"100755", b"100644")])
    history = commits.from_git(repo, last=2)
    assert repr(history.replay(history.nodes[::-1])) == "Every patch applies, and the files end up different."


def test_each_failure_gets_its_sentence(odd, tmp_path, monkeypatch):
    git(tmp_path, "clone", "-q", "--depth=3", "--bare", odd.as_uri(), "shallow")
    git(tmp_path, "init", "-q", "-b", "main", "unborn")
    assert len(commits.from_git(tmp_path / "shallow", last=2).nodes) == 2
    for repo, options, words in [
        ("nowhere", {}, "not a git repository"),
        (".", {}, "not a git repository"),
        ("unborn", {}, "Make a commit first"),
        ("shallow", {}, "shallow clone"),
        ("odd", {"rev": "nope"}, "'nope' names no commits"),
        ("odd", {"rev": "--all"}, "'--all' names no commits"),
        ("odd", {"rev": "HEAD..HEAD~2"}, "older revision first"),
        ("odd", {"by": "dates"}, '"files" or "parents"'),
        ("odd", {"last": 0}, "last must be"),
        ("odd", {"rev": 20}, "use last="),
        ("odd", {"ignore": "a, !b"}, "starts with !"),
    ]:
        with pytest.raises(ValueError, match=words):
            commits.from_git(tmp_path / repo, **options)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ValueError, match="git is not installed"):
        commits.from_git(odd)


def test_a_task_leaks_nothing_and_its_key_scores_the_answer(odd, tmp_path):
    history, task, key = commits.from_git(odd), tmp_path / "task", tmp_path / "key.json"
    names = history.export_task(task, key, seed=1)
    answers = commits.load(key)
    assert (
        names
        == sorted(path.stem for path in task.glob("*.diff"))
        == sorted(answers.nodes)
        != list(answers.nodes)
    )
    handed_out = b"".join(path.read_bytes() for path in task.iterdir()).decode("latin-1")
    objects = [line[:7] for line in git(odd, "rev-list", "--objects", "--no-object-names", "HEAD").split()]
    assert "+now a folder" in handed_out
    assert not any(leak in handed_out for leak in ("secret", "example.com", *objects, *names))
    assert numbered(answers) == ODD_EDGES
    assert repr(answers.score("\n".join(answers.nodes))) == "Valid. Edit distance from the reference: 0.00."
    for folder, file, words in (
        (task, tmp_path / "new", "in use"),
        (tmp_path / "t", tmp_path / "t/key", "inside"),
    ):
        with pytest.raises(ValueError, match=words):
            history.export_task(folder, file)


def test_the_whole_tool_needs_only_the_standard_library(odd, tmp_path):
    script = f"""
from gotchalab import commits
history = commits.from_git({str(odd)!r})
history.export_task({str(tmp_path / "task")!r}, key := {str(tmp_path / "key")!r})
print(commits.load(key).measures().count, history.score(history.nodes[::-1]).moves)
print(history.replay(history.sample()).same_tree)
"""
    assert with_the_standard_library_alone(script).split() == [
        str(commits.from_git(odd).count()),
        "5",
        "True",
    ]
