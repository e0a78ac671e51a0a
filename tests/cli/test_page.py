"""gallite explain, as Chromium shows it."""

import html
import json
import re
import subprocess
import unittest

from command import EXAMPLES, CommandTest

MARKUP = "</code></script><img src=x onerror=alert(1)> &amp; '\"><b id=injected> %s é"
SHADER = f"""uniform sampler2D image; // {MARKUP}
varying vec4 v;
void main() {{
   vec4 texel = texture2D(image, v.xy * 2.0); // {MARKUP}
   vec4 wave = sin(texel) * cos(v);
   gl_FragColor = wave + v;
}}
"""

# Runs after the page's own script, and leaves what it sees in place of the page.
PROBE = """<script>
const texts = selector => all(selector).map(element => element.textContent);
const box = selector => document.querySelector(selector).getBoundingClientRect();
const seen = {
   title: document.title,
   source: texts("#source code"),
   code: texts("#code code"),
   costs: texts("#source .cost").map(Number),
   costliest: texts("#costliest a"),
   warned: texts("#source [data-warned] b"),
   figures: Object.fromEntries(
      all("dt").map(dt => [dt.textContent, parseInt(dt.nextSibling.textContent)])),
   pressure: texts(".lanes").map(Number),
   columns: all("svg a").length,
   units: all(".step[id]").map(step => all(".units span", step)
      .filter(unit => unit.querySelector("[class]")).map(unit => unit.title)),
   statements: all(".step[id]").map(step => all("code", step).map(code => code.textContent)),
   foreign: all("#injected, [src], link, [href]:not([href^='#'])").length,
   beside: box("#source").right <= box("#code").left && box("#source").top == box("#code").top,
   overflows: document.documentElement.scrollWidth > innerWidth,
};
document.querySelector("#line3").dispatchEvent(new Event("pointerover", { bubbles: true }));
seen.litByLine = texts("#code .lit > code");
all("svg a").at(-1).dispatchEvent(new Event("pointerover", { bubbles: true }));
seen.litByColumn = texts("#source .lit b");
document.documentElement.textContent = JSON.stringify(seen);
</script>"""


class Page(CommandTest):
    def show(self, page):
        self.write("page.html", page + PROBE.encode())
        run = subprocess.run(
            ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1400,900",
             "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
             f"--user-data-dir={self.folder}/profile", "--dump-dom",
             (self.folder / "page.html").as_uri()], capture_output=True, text=True, check=True)
        return json.loads(html.unescape(re.search(r">(\{.*\})<", run.stdout)[1]))

    def check_page(self, target):
        name = self.write(MARKUP.replace("/", "") + ".frag", SHADER)
        seen = self.show(self.gallite("explain", "-t", target, name))
        program = json.loads(self.gallite("compile", "-t", target, "--emit", "json", name))
        count = program["statistics"]["instructions"]

        self.assertEqual((seen["title"], seen["source"]), (name, SHADER.splitlines()))
        self.assertEqual((seen["foreign"], seen["beside"], seen["overflows"]), (0, True, False))
        self.assertEqual(seen["code"], [line for line in program["assembly"].splitlines()
                                        if line and not line.startswith(";")])
        self.assertEqual(seen["figures"], program["statistics"])
        self.assertEqual((seen["columns"], len(seen["pressure"])), (count, count))
        self.assertEqual(max(seen["pressure"]), program["statistics"]["pressure"])
        for units, statements in zip(seen["units"], seen["statements"], strict=True):
            names = r"\b(?:varying|sampler|uniform|[vs]mul|[vs]add|combine|const\d|vector|scalar) "
            self.assertEqual(units, [name.strip() for name in re.findall(
                r"(?<!\^)" + names, "\n".join(statements))] or ["fetch"])

        self.assertEqual(seen["costliest"][0], "5")
        self.assertEqual(seen["costs"][:2], [0, 0])
        self.assertAlmostEqual(sum(seen["costs"]), count, delta=0.3)
        self.assertIn("texture[0]", "".join(seen["litByLine"]))
        self.assertNotIn("sin", "".join(seen["litByLine"]))
        self.assertIn("6", seen["litByColumn"])
        return seen

    def test_mali400(self):
        self.assertEqual(self.check_page("mali400")["warned"], ["4"])

    def test_a2xx(self):
        self.assertEqual(self.check_page("a2xx")["warned"], [])

    def test_any_bytes_give_utf8(self):
        name = self.write("caf\udce9.frag",
                          b"// caf\xe9<\nvoid main() { gl_FragColor = gl_Color; }")
        page = self.text("explain", "-t", "mali400", name)
        self.assertIn("caf\ufffd.frag", page)
        self.assertIn("// caf\ufffd&#60;", page)

    def test_every_kind_of_input(self):
        self.write("a.girb", self.binary(EXAMPLES / "fractal.frag", target="ir"))
        self.write("a.tgsi", self.gallite("compile", "-t", "tgsi", EXAMPLES / "fractal.frag"))
        self.write("empty.frag", "void main() {}")
        for target in ("mali400", "a2xx"):
            self.assertIn("no lines to show", self.text("explain", "-t", target, "a.girb"))
            self.assertIn("BGNLOOP", self.text("explain", "-t", target, "a.tgsi"))
            self.assertNotRegex(self.text("explain", "-t", target, "empty.frag"), r"\bnan\b")
        self.assertIn("gl_Position", self.text("explain", "-t", "a2xx", "-S", "vert",
                                               *EXAMPLES.glob("lighting.*")))

    def test_failures_leave_no_page(self):
        self.gallite("explain", "-t", "mali400", "-o", "out", self.write("a.frag", "x"), status=1)
        self.gallite("explain", "-t", "tgsi", "-o", "out", EXAMPLES / "text.frag", status=2)
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
