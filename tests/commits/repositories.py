"""Making git repositories for tests, and rebasing them with git itself."""

import os
import shlex
import subprocess
from random import Random


def git(folder, *arguments, feed=None):
    clean = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
    return subprocess.check_output(command, input=feed, env=clean).decode().strip()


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


def edited_at_random(folder, seed, size=14):
    """Edits to two files of repeated lines, and now and then a change that is no edit."""
    random, fresh = Random(seed), (b"line %d" % n for n in range(10**6))
    repeats = random.choice([0, 0.5, 0.9, 1])

    def some_lines(count):
        return [
            random.choice([b"}", b"", b"@@ -1 +1 @@\r"]) if random.random() < repeats else next(fresh)
            for _ in range(count)
        ]

    files, modes = {b"a": some_lines(90), b"b": some_lines(12)}, {b"a": b"100644", b"b": b"100644"}
    endings = {path: random.choice([b"\n", b""]) for path in files}
    changes = [b"".join(write(path, b"\n".join(lines) + endings[path]) for path, lines in files.items())]
    for _ in range(size):
        path = random.choice([b"a", b"a", b"a", b"b"])
        lines, chance = files[path], random.random()
        for _ in range(random.choice([1, 1, 1, 2])):
            at = random.choice([0, len(lines), *(random.randint(0, len(lines)) for _ in range(10))])
            lines[at : at + random.choice([0, 0, 1, 1, 5])] = some_lines(random.choice([0, 1, 1, 2, 12]))
        if chance < 0.02:
            modes[path] = b"100755"
        if 0.02 < chance < 0.04:
            lines.clear()
        text = b"\n".join(lines) + endings[path] if lines else b""
        changes.append(b"D %s\n" % path if chance > 0.98 else write(path, text, modes[path]))
    return make(folder, changes)


def rebased_tree(clone, base, tip, todo):
    """The tree that `git rebase -i` leaves when it is given this todo list."""
    (file := clone / ".git/todo").write_text(todo, "utf-8")
    git(clone, "checkout", "-q", "--detach", tip)
    git(clone, "-c", f"sequence.editor=cp {shlex.quote(file.as_posix())}", "rebase", "-q", "-i", base)
    return git(clone, "rev-parse", "HEAD^{tree}")
