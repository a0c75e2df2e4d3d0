"""The same shop on version 1 of the Python SDK, which knows nothing of revision 2026-07-28."""

from typing import Any

from mcp import UrlElicitationRequiredError, types
from mcp.server.fastmcp import Context, FastMCP
from mcp.server.fastmcp.exceptions import ToolError
from pydantic import BaseModel

from serving import serve

shop = FastMCP("shop", instructions="Prices are in cents.", log_level="ERROR")


class Quote(BaseModel):
    item: str
    cents: int


class Signature(BaseModel):
    name: str


@shop.tool()
def quote(item: str, count: int = 1) -> Quote:
    if item != "tea":
        raise ToolError(f"There is no {item}.")
    return Quote(item=item, cents=250 * count)


@shop.tool()
def refund(cents: int) -> str:
    return f"Refunded {cents}."


@shop.tool()
async def count_stock(ctx: Context[Any, Any, Any]) -> str:
    await ctx.report_progress(1, 2, "first shelf")
    await ctx.warning("Tea is low.")
    await ctx.report_progress(2, 2, "second shelf")
    return "Counted."


@shop.tool()
async def advertise(ctx: Context[Any, Any, Any]) -> str:
    prompt = types.TextContent(type="text", text="Write a slogan.")
    messages = [types.SamplingMessage(role="user", content=prompt)]
    slogan = await ctx.session.create_message(messages, max_tokens=20)
    signature = await ctx.elicit(f"Sign for the slogan of {slogan.model}.", Signature)
    roots = await ctx.session.list_roots()
    assert signature.action == "accept"
    return f"{slogan.content.text}, signed by {signature.data.name}, in {roots.roots[0].uri}"


@shop.tool()
def pay() -> str:
    visit = types.ElicitRequestURLParams(
        message="Sign in.", url="https://bank.example/", elicitationId="bank"
    )
    raise UrlElicitationRequiredError([visit])


@shop.resource("shop://stock")
def stock() -> str:
    return "3 tins of tea"


@shop.resource("shop://labels/{item}", mime_type="application/octet-stream")
def label(item: str) -> bytes:
    return b"\xff" + item.encode()


@shop.prompt()
def recommend(item: str) -> str:
    return f"Recommend some {item}."


@shop.completion()  # type: ignore[no-untyped-call, untyped-decorator]
async def complete(
    ref: object, argument: types.CompletionArgument, context: object
) -> types.Completion:
    return types.Completion(values=[argument.value + "a"])


serve(shop)
