"""`paraph serve`."""

import os
import secrets
from typing import Annotated

import typer

from paraph._support.threads import cores
from paraph.cli.options import AsJson, MethodName, StoreLocation
from paraph.cli.output import say_result

_MOST_WORKERS = 4


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")
    ] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    workers: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Processes; by default one a core, up to 4."),
    ] = None,
    method: MethodName = "default",
    learn_above: Annotated[
        float | None,
        typer.Option(metavar="SCORE", help="Learn from what is accepted from this score up."),
    ] = None,
    origins: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-origin",
            metavar="ORIGIN",
            envvar="PARAPH_ORIGINS",
            help="A site that may use or embed signing links. Repeat it for several.",
        ),
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL", envvar="PARAPH_PUBLIC_URL", help="Where browsers reach the service."
        ),
    ] = None,
    opens: Annotated[bool, typer.Option("--open", help="Open the console in a browser.")] = False,
    location: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """Serve the HTTP API, the console and the signing page.

    The API's key is PARAPH_API_KEY. Without it, one is made, and printed in a link to the console.
    """
    from paraph.service import running

    given = os.environ.get("PARAPH_API_KEY")
    key = given or secrets.token_urlsafe(24)

    def announce(name: str, bound: int) -> None:
        url = f"http://{f'[{name}]' if ':' in name else name}:{bound}/"
        if given:
            say_result({"url": url}, f"Serving on {url}", as_json)
        else:
            say_result({"url": url, "key": key}, f"Open {url}#key={key}", as_json)
        if opens:
            import webbrowser

            webbrowser.open(url if given else f"{url}#key={key}")

    running.serve(
        {"location": location, "method": method, "learn_above": learn_above},
        {"api_key": key, "origins": origins or [], "public_url": public_url},
        (host, port),
        workers or min(cores(), _MOST_WORKERS),
        announce,
    )
