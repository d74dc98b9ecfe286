"""The Python SDK's client, which speaks a newer protocol than the TypeScript one."""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation


async def main():
    http = httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {os.environ['JUPYTER_TOKEN']}"}, timeout=60
    )
    servers = {
        "By stdio": StdioServerParameters(command="jupyter", args=["webmcp"], env=dict(os.environ)),
        "By HTTP": streamable_http_client(f"{sys.argv[1]}webmcp/mcp", http_client=http),
    }
    async with AsyncExitStack() as stack:
        listening = []
        for name, server in servers.items():
            info = Implementation(name=name, version="1")
            client = await stack.enter_async_context(Client(server, client_info=info))
            changes = await stack.enter_async_context(client.listen(tools_list_changed=True))
            reply = await client.call_tool("get_context", {})
            listening.append((client, changes, json.loads(reply.content[0].text)["success"]))
        print("listening", flush=True)
        for client, changes, success in listening:
            await anext(aiter(changes))
            tools = (await client.list_tools()).tools
            print(f"{client.protocol_version} {success=} tools={len(tools)}")


asyncio.run(asyncio.wait_for(main(), 40))
