RENDER = """async ([markdown, picked]) => {
    const { render } = await import("/static/markdown/render.js");
    const wrap = (text) => Object.assign(document.createElement("mark"), { textContent: text });
    const start = markdown.indexOf(picked);
    return render(markdown, { spans: [{ start, end: start + picked.length, wrap }] }).innerHTML;
}"""
LINK = '<a href="https://example.com/a_(b)" target="_blank" rel="noopener noreferrer">'
PRE = '<pre tabindex="0"><code>'

RENDERED = {
    "## Ports {#ports}\n\n<!-- page: 2 -->\n#### Open": "<h3>Ports</h3><h4>Open</h4>",
    "**Set** *the* `max_size`, not max_pool_size or 2 * 3 * 4": (
        "<p><strong>Set</strong> <em>the</em> <code>max_size</code>, not max_pool_size or 2 * 3 * 4</p>"
    ),
    "````md\n```\n  <b>*x*</b>\n````\nafter": f"{PRE}```\n  &lt;b&gt;*x*&lt;/b&gt;</code></pre><p>after</p>",
    "```\nnever closed": f"{PRE}never closed</code></pre>",
    "3. a\n   - b\n\n4. c": '<ol start="3"><li><p>a</p><ul><li><p>b</p></li></ul></li><li><p>c</p></li></ol>',
    "> a\n>\n> b\n\n---": "<blockquote><p>a</p><p>b</p></blockquote><hr>",
    "| a | b |\n|---|---|\n| | int \\| None |": (
        '<div tabindex="0" class="scrolls"><table><thead><tr><th> a </th><th> b </th></tr></thead>'
        "<tbody><tr><td> </td><td> int | None </td></tr></tbody></table></div>"
    ),
    "[`Agent`][api.Agent], grid[i][j], [1][2], \\[3\\]": "<p><code>Agent</code>, grid[i][j], [1][2], [3]</p>",
    '[web](https://example.com/a_(b) "Title")': f"<p>{LINK}web</a></p>",
    "[a](javascript:alert(1)) [b](data:text/html,x) [c](//example.com) [d](#/sources)": "<p>a b c d</p>",
    "![a chart](https://example.com/c.png) <img src=x>": "<p>a chart &lt;img src=x&gt;</p>",
}

PICKED = {
    ("One. **Two** and\r\nthree. Four.", "**Two** and\r\nthree."): (
        "<p>One. <strong><mark>Two</mark></strong><mark> and  three.</mark> Four.</p>"
    ),
    ("> - 🙂 b\n> - c d", "b\n> - c"): (
        "<blockquote><ul><li><p>🙂 <mark>b</mark></p></li><li><p><mark>c</mark> d</p></li></ul></blockquote>"
    ),
    (
        "- a\n  ```\n  x\n    y\n  ```",
        "y",
    ): f"<ul><li><p>a</p>{PRE}x\n  <mark>y</mark></code></pre></li></ul>",
}


def test_markdown_becomes_elements_in_which_any_span_of_it_can_be_picked_out(serve, visit):
    page = visit(serve()).page
    assert {markdown: page.evaluate(RENDER, [markdown, ""]) for markdown in RENDERED} == RENDERED
    assert {given: page.evaluate(RENDER, list(given)) for given in PICKED} == PICKED
    for nested in (">" * 20_000, "- " * 10_000, "[" * 20_000, "*a " * 5_000):
        assert "the end" in page.evaluate(RENDER, [f"{nested} the end", ""])
