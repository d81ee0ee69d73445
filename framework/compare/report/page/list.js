// The cases to choose from: failures first, searched and filtered.

const outcomes = ["failed", "error", "updated", "passed"];
const countOf = (outcome, count) => `${whole(count)} ${outcome}${outcome === "error" && count > 1 ? "s" : ""}`;

function gistOf(test) {
    if (test.message) return test.message.split("\n")[0];
    if (test.pixels === null) return test.failures[0] ?? test.outcome;
    if (test.differing_pixels === 0) return "identical";
    return `${whole(test.differing_pixels)} px, max ${rounded(test.max_diff ?? Infinity, 3)}`;
}

function rowOf(test) {
    const icon = element("span", "icon");
    const thumbnail = test.pictures?.difference?.thumbnail;
    if (thumbnail) icon.append(Object.assign(element("img"), {loading: "lazy", alt: "", src: thumbnail}));
    else icon.append({failed: "✕", error: "!", updated: "↻", passed: "✓"}[test.outcome]);
    const row = element("a", test.outcome, icon, element("b", "", test.name), element("span", "gist", gistOf(test)));
    return Object.assign(row, {href: `#${test.index}`, title: `${test.outcome}: ${test.name}`, tabIndex: -1});
}

class CaseList {
    #entries;
    #outcome = null;
    #current = null;
    #onChoice;

    constructor(run, onChoice) {
        this.#onChoice = onChoice;
        this.#entries = outcomes.flatMap((outcome) => run.cases.filter((test) => test.outcome === outcome))
            .map((test) => ({test, row: rowOf(test), words: `${test.name}\n${test.chain ?? ""}`.toLowerCase()}));
        for (const entry of this.#entries) {
            $("#cases").append(entry.row);
            entry.row.onclick = () => this.#choose(entry);
        }
        for (const outcome of outcomes.filter((name) => run.counts[name] > 0)) {
            const button = element("button", outcome, countOf(outcome, run.counts[outcome]));
            setPressed(button, false);
            button.onclick = () => {
                this.#outcome = this.#outcome === outcome ? null : outcome;
                for (const other of $("#filters").children) setPressed(other, other.className === this.#outcome);
                this.#filter();
            };
            $("#filters").append(button);
        }
        $("#search").oninput = () => this.#filter();
        $("#search").onkeydown = (event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            this.step(0);
        };
        $("#cases").onkeydown = (event) => {
            const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
            if (!step) return;
            event.preventDefault();
            this.step(step);
        };
        onhashchange = () => this.#followAddress();
        this.#followAddress();
    }

    /** Among the cases that are listed. */
    step(by) {
        const listed = this.#entries.filter(({row}) => !row.hidden);
        if (listed.length === 0) return;
        this.#choose(listed[clamp(listed.indexOf(this.#current) + by, 0, listed.length - 1)]);
        this.#current.row.focus();
    }

    #followAddress() {
        this.#choose(this.#entries.find(({test}) => `#${test.index}` === location.hash) ?? this.#entries[0]);
    }

    #filter() {
        const words = $("#search").value.toLowerCase().split(/\s+/);
        for (const entry of this.#entries)
            entry.row.hidden = !words.every((word) => entry.words.includes(word)) ||
                               (this.#outcome !== null && entry.test.outcome !== this.#outcome);
        const first = this.#entries.find(({row}) => !row.hidden);
        $("#no-match").hidden = Boolean(first);
        if (this.#current?.row.hidden) this.#choose(first);
    }

    #choose(entry) {
        if (!entry || entry === this.#current) return;
        if (this.#current) {
            Object.assign(this.#current.row, {ariaCurrent: null, tabIndex: -1});
            history.replaceState(null, "", entry.row.hash);
        }
        this.#current = entry;
        Object.assign(entry.row, {ariaCurrent: "true", tabIndex: 0});
        this.#onChoice(entry.test);
        entry.row.scrollIntoView({block: "nearest"});
    }
}
