"""A server on version 2 of the Python SDK. In revision 2026-07-28 it asks in rounds."""

from typing import Annotated

from mcp import MCPError, UrlElicitationRequiredError, types
from mcp.server.mcpserver import Context, Elicit, ListRoots, MCPServer, Resolve, Sample
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

from serving import serve

shop = MCPServer("shop", instructions="Prices are in cents.", version="2", log_level="ERROR")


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
async def count_stock(ctx: Context) -> str:
    await ctx.report_progress(1, 2, "first shelf")
    await ctx.debug("Dusting.")
    await ctx.warning("Tea is low.")
    await ctx.report_progress(2, 2, "second shelf")
    return "Counted."


@shop.tool()
async def restock(ctx: Context) -> str:
    await ctx.notify_resource_updated("shop://stock")
    return "Restocked."


def ask_for_roots() -> ListRoots:
    return ListRoots()


def ask_for_slogan() -> Sample:
    prompt = types.TextContent(text="Write a slogan.")
    return Sample([types.SamplingMessage(role="user", content=prompt)], max_tokens=20)


# It depends on the slogan, so that the call needs a second round, with state from the first.
def ask_for_signature(
    slogan: Annotated[types.CreateMessageResult, Resolve(ask_for_slogan)],
) -> Elicit[Signature]:
    return Elicit(f"Sign for the slogan of {slogan.model}.", Signature)


@shop.tool()
def advertise(
    roots: Annotated[types.ListRootsResult, Resolve(ask_for_roots)],
    slogan: Annotated[types.CreateMessageResult, Resolve(ask_for_slogan)],
    signature: Annotated[Signature, Resolve(ask_for_signature)],
) -> str:
    assert isinstance(slogan.content, types.TextContent)
    return f"{slogan.content.text}, signed by {signature.name}, in {roots.roots[0].uri}"


@shop.tool()
def pay() -> str:
    visit = types.ElicitRequestURLParams(
        message="Sign in.", url="https://bank.example/", elicitation_id="bank"
    )
    raise UrlElicitationRequiredError([visit])


@shop.tool()
def open_till() -> str:
    raise MCPError(4711, "The till is jammed.")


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
