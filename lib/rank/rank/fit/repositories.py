"""Public repositories, and indexed work trees of their past commits."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path


def run(*command: str | Path, folder: Path | None = None, check: bool = True) -> str:
    environment = os.environ | {"GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    environment.pop("CX_INDEX_DIR", None)
    done = subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if check and done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode(errors="replace")


@dataclass(frozen=True)
class Repository:
    name: str
    git_dir: Path

    @staticmethod
    def get(name: str, mirrors: Path) -> "Repository":
        """Takes `owner/name` from its folder `owner+name` among the mirrors, and clones it there if it is missing."""
        folder = mirrors / name.replace("/", "+")
        if not folder.exists():
            run("git", "clone", "--quiet", "--bare", f"https://github.com/{name}.git", folder)
        return Repository(name, next(folder.glob("**/objects")).parent)

    def git(self, *arguments: str) -> str:
        """What git prints. That is nothing for a revision that the repository lacks."""
        return run("git", "--git-dir", self.git_dir, "-c", "core.quotePath=false", *arguments, check=False)

    def diff(self, old: str, new: str, *paths: str) -> str:
        return self.git("--literal-pathspecs", "diff-tree", "-r", "-U0", "--diff-filter=M", old, new, "--", *paths)

    def check_out(self, commit: str, tree: Path, earlier: Path | None) -> None:
        """Makes an indexed work tree whose history ends at `commit`. An earlier tree saves most of the work."""
        partial = tree.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        if earlier:
            # Git and cx replace a file and never write into it, so the trees can share their files.
            run("cp", "-al", earlier, partial)
        else:
            run("git", "init", "--quiet", partial)
            (partial / ".git/objects/info/alternates").write_text(f"{self.git_dir / 'objects'}\n")
            if (self.git_dir / "shallow").exists():
                shutil.copy(self.git_dir / "shallow", partial / ".git")
        git = ("git", "-c", "core.trustctime=false", "-c", "core.logAllRefUpdates=false")
        run(*git, "update-ref", "HEAD", commit, folder=partial)
        run(*git, "read-tree", "--reset", commit, folder=partial)
        run(*git, "clean", "-dfxq", "--exclude=/.cx", folder=partial)
        # A mirror may lack its largest files. Git writes all the others.
        run(*git, "checkout-index", "--all", "--index", "--force", folder=partial, check=False)
        run("cx-index", folder=partial)
        # This reads the history into the index, from where the next tree gets it.
        run("cx-sem", "fix it", folder=partial, check=False)
        partial.rename(tree)
