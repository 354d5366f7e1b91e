"""One site in real Chromium, since starting it is most of the cost."""

from tests.site import Reply, page, redirect, serving
from voicerag.documents.folder import read_folder
from voicerag.operations.site_import import reach
from voicerag.operations.site_import.importing import import_site
from voicerag.operations.site_import.limits import Limits

STYLES = """.a, .d .e { display: none } .b { position: absolute; left: -9999px } .c { opacity: 0 }
.d.open .e { display: block } .f { max-height: 0; overflow: hidden } .g { color: white }"""
HOME = """<title>Pool</title><link rel=stylesheet href=/a.css><main><h1>Pool</h1>
<p>A swim costs <span id=price>$0</span>. We are <span id=now>closed</span> today.</p>
<p class=a>Secret one.</p><p class=b>Secret two.</p><p class=c>Secret three.</p>
<p class=g>Secret four.</p>
<div class=d><h3>Lockers</h3><div class=e>A locker takes a coin.</div></div>
<h3>Do you lend towels?</h3><div class=f><p>Towels are free.</p></div>
<button role=tab aria-controls=t>Sauna</button><div id=t class=a><p>It opens at noon.</p></div>
<div id=more></div></main><script src=/a.js></script>"""
SCRIPT = """fetch("/price").then((r) => r.text()).then((text) => (price.textContent = text));
now.textContent = "open";
more.innerHTML = '<a href="/fees">Fees</a>';
for (const path of ["PRIVATE/a", "/hop", "/kept-back"]) fetch(path).catch(() => {});
fetch("/form", { method: "POST" }).catch(() => {});
new WebSocket("PRIVATE/socket".replace("http", "ws"));
new Image().src = "PRIVATE/picture";
document.body.append(Object.assign(document.createElement("iframe"), { src: "PRIVATE/frame" }));"""
FEES = """<h1>Fees</h1><p>Swim here.</p><p id=a>Loading...</p>
<script>document.getElementById("a").textContent = "A cap costs $3."</script>"""


def test_pages_are_saved_as_shown_and_the_browser_keeps_to_the_guards(site, kb, monkeypatch):
    monkeypatch.setattr(reach, "is_public", lambda address: str(address) == "127.0.0.1")
    with serving({}, "127.0.0.2") as private:
        site.pages |= {
            "/": HOME,
            "/a.css": STYLES,
            "/a.js": SCRIPT.replace("PRIVATE", private.url),
            "/price": Reply("$4"),
            "/hop": redirect(f"{private.url}/b"),
            "/robots.txt": "User-agent: *\nDisallow: /kept-back",
            "/fees": FEES,
        }
        import_site(site.url, kb, Limits())
        text = str(read_folder(kb).documents)
        for shown in ("A swim costs $4.", "takes a coin", "are free", "at noon", "A cap costs $3."):
            assert shown in text
        assert "Secret" not in text and "today" not in text
        assert private.requested == []
        assert not {"/kept-back", "/form"} & set(site.requested)

        site.pages["/"] = page("Pool", "A swim costs $4.", "/fees")
        assert not import_site(site.url, kb, Limits(), use_browser=False).is_complete
        assert "A cap costs $3." in str(read_folder(kb).documents)
