"""The transport is scripted and time is counted, so nothing is sent and nothing waits."""

import httpx
import pytest
from httpx import URL, Response

from voicerag.operations.site_import.addresses import Site
from voicerag.operations.site_import.crawl import Crawl
from voicerag.operations.site_import.fetching import Fetcher, Forbidden
from voicerag.operations.site_import.limits import Limits

HOME = "<p>Welcome.</p>" + "".join(f'<a href="http://pool.test/{n}"></a>' for n in range(9))


@pytest.fixture
def crawl(tmp_path):
    def run(answer, robots="", **limits):
        waits, asked = [], []
        run.now = lambda: sum(waits)

        def respond(request):
            asked.append((sum(waits), str(request.url)))
            return (
                Response(200, text=robots) if "robots" in request.url.path else answer(request.url)
            )

        site, client = (
            Site(URL("http://pool.test/")),
            httpx.Client(transport=httpx.MockTransport(respond)),
        )
        fetcher = Fetcher(client, site, Limits(**limits), lambda: sum(waits), waits.append)
        crawl = Crawl(site, fetcher, Limits(**limits), tmp_path)
        crawl.run((), lambda done, total: None)
        return crawl, asked

    return run


def home(url):
    return Response(200, html=HOME)


def test_the_sites_own_scheme_and_host_are_used_once_known(crawl):
    def secure(url):
        is_right = str(url).startswith("https://www.")
        return (
            home(url) if is_right else Response(301, headers={"location": "https://www.pool.test"})
        )

    done, asked = crawl(secure)
    assert len(done.downloads) == 10
    assert [url for _, url in asked if url.startswith("http:")] == [
        "http://pool.test/robots.txt",
        "http://pool.test/",
    ]


def test_the_crawl_delay_is_kept_until_time_runs_out(crawl):
    done, asked = crawl(home, "User-agent: *\nCrawl-delay: 20", minutes=1)
    assert [at for at, _ in asked] == [0, 20, 40, 60]
    assert "20 s between pages" in done.stopped


DATED = {"date": "Mon, 01 Mar 2027 10:00:00 GMT", "retry-after": "Mon, 01 Mar 2027 10:02:00 GMT"}


@pytest.mark.parametrize("status", [403, 429, 430, 503])
@pytest.mark.parametrize(("headers", "wait_s"), [({"retry-after": "90"}, 90), (DATED, 120)])
def test_a_busy_site_is_given_the_time_that_it_asks(crawl, status, headers, wait_s):
    replies = [Response(status, headers=headers)]
    _, asked = crawl(lambda url: replies.pop() if replies else home(url))
    assert asked[1:3] == [(0, "http://pool.test/"), (wait_s, "http://pool.test/")]


@pytest.mark.parametrize("status", [403, 429, 430, 503])
@pytest.mark.parametrize("block_s", [20, 9999])
def test_a_block_in_mid_crawl_is_waited_out_or_ends_the_run(crawl, status, block_s):
    given = []

    def limited(url):
        if len(given) == 5 and crawl.now() < block_s:
            return Response(status, headers={"retry-after": "soon"})
        given.append(url)
        return home(url)

    done, _ = crawl(limited)
    if block_s == 20:
        assert (len(done.downloads), done.missed, done.stopped) == (10, {}, None)
    else:
        assert "keeps turning requests away" in done.stopped


def test_a_wait_past_the_time_limit_ends_the_run_at_once(crawl):
    busy = Response(429, headers={"retry-after": "3600"})
    done, asked = crawl(lambda url: busy if url.path == "/3" else home(url))
    assert "3600 s" in done.stopped and asked[-1] == (0, "http://pool.test/3")


def test_one_forbidden_page_is_no_block(crawl):
    done, asked = crawl(lambda url: Response(403) if url.path == "/3" else home(url))
    assert (len(done.downloads), type(done.missed["/3"]), asked[-1][0]) == (9, Forbidden, 1)


def test_a_site_that_falls_silent_ends_the_run(crawl):
    def only_home(url):
        if url.path != "/":
            raise httpx.ReadTimeout("")
        return home(url)

    done, asked = crawl(only_home)
    assert ("stopped answering" in done.stopped, len(asked)) == (True, 7)
