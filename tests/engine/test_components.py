"""What we take for a component's scripts is what its own compiler takes."""

import json
import random
import re
from itertools import count
from pathlib import Path

import pytest
from support import lint, places, write_files

from spawnlint.source.component import scripts_of
from spawnlint.testing import run_script

# Each `@` becomes a word of its own, by which the two readings are compared.
MARKUP = [
    '<input placeholder="<!-- @">',
    '<a title="<script>@</script>">@</a>',
    "<!-- <script>@</script> -->",
    "<p>it's @</p>",
    '<p>a " @</p>',
    "<textarea><!-- @</textarea>",
]
BRACES = [
    '<p>{"<!-- @"}</p>',
    "<p>{'}' + '<script>@</' + 'script>'}</p>",
    "<a onclick={() => 1 > 0 ? '<!--' : @}>@</a>",
    "<p>{`<script>${@}`}</p>",
    '<style>a::after { content: "<script>@" }</style>',
]
CODE = [
    "\n@;\n",
    'const @ = "<!--";',
    "\n// <script> @\n",
    "\n@(`\n---\n@`);\n",
    "\n@(/'/, '---');\n// it's\n",
    "\n/*\n--- @\n*/ @;\n",
]


def vue(chance):
    markup = [
        *MARKUP,
        '{{ "<!--" + @ }}',
        '{{ "</template>" + @ }}',
        '<template v-if="a > b">@</template>',
        "<script>@</script>",
    ]
    blocks = [
        f"<template>{''.join(chance.sample(markup, 3))}</template>"
        if chance.random() < 0.8
        else '<template lang="pug">p <!-- @</template>',
        f"<script>{chance.choice(CODE)}</script>",
        f'<script setup lang="ts" generic="T extends A<B>">{chance.choice(CODE)}</script >',
        "<docs><script>@</script></docs>",
        '<style>a::after { content: "<!-- @" }</style>',
        "<!-- <script>@</script> -->",
    ]
    return chance.sample(blocks, len(blocks))


def svelte(chance):
    blocks = [
        *chance.sample([*MARKUP, *BRACES, "{#if a < @}it's{/if}", '<a title="{"<!--"} @">@</a>'], 4),
        f"<script>{chance.choice(CODE)}</script>",
        f'<script module lang="ts">{chance.choice(CODE)}</script>',
    ]
    return chance.sample(blocks, len(blocks))


def astro(chance):
    blocks = [
        *chance.sample([*MARKUP, *BRACES, "{list.map(() => <li>it's @</li>)}", "<hr>--- @"], 4),
        "<script>@;</script>",
    ]
    front_matter = chance.choice(["", "\n", "<!-- @ -->\n"]) + f"---\n{''.join(chance.sample(CODE, 2))}\n---"
    return [front_matter, *chance.sample(blocks, len(blocks))]


@pytest.mark.parametrize("make", [vue, svelte, astro])
def test_scripts_are_those_of_the_compiler(tmp_path, make):
    chance, numbers = random.Random(1), count()
    files = {
        f"{index}.{make.__name__}": re.sub("@", lambda _: f"w{next(numbers)}", "\n".join(make(chance)))
        for index in range(60)
    }
    write_files(tmp_path, files)
    done = run_script(Path(__file__).with_name("scripts_by_compiler.mjs"), *files, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for (name, text), theirs in zip(files.items(), json.loads(done.stdout), strict=True):
        ours = scripts_of(name, text.encode())[1].decode()
        assert set(re.findall(r"\bw\d+", ours)) == set(re.findall(r"\bw\d+", theirs)) != set(), text


def test_two_scripts_on_one_line_stay_apart():
    text = (
        '<script>import cp from "child_process"</script><script setup>cp.execSync("jq", { input })</script>'
    )
    assert places(lint("a.vue", text)) == [(1, "SPW101")]
