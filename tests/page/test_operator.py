from fastapi import FastAPI
from playwright.sync_api import expect

from tests.server.harness import TOKEN
from voicerag.operations.operator_routes import operator_routes


def test_it_opens_only_with_the_token_until_signed_out(page, server):
    page.goto(f"{server.url}/operator.html")
    page.get_by_label("Token").fill("wrong ✗")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not accepted")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_every_route_wants_the_token(server, tmp_path):
    (app := FastAPI()).include_router(operator_routes(server.engine))
    routes = [(verb, path) for path, verbs in app.openapi()["paths"].items() for verb in verbs]
    assert ("get", "/requests") in routes
    for verb, path in routes:
        assert server.request(verb, f"/api/operator{path}", json={}).status_code == 401
