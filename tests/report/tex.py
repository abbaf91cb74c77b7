import shutil
import subprocess

import pytest

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def compiled(folder, body, packages="booktabs,graphicx"):
    """The log of an article with this body, which must compile."""
    head = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}"
    (folder / "all.tex").write_text(head + body + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    return done.stdout
