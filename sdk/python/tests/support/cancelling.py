"""Cancels a task at a chosen point, as a web server does when its client leaves."""

import asyncio
from unittest.mock import patch


def cancel_during(holder, method, coroutine):
    async def main():
        async def hang(*_args, **_kwargs):
            task.cancel()
            await asyncio.Event().wait()

        task = asyncio.create_task(coroutine)
        with patch.object(holder, method, hang):
            await task

    asyncio.run(main())
