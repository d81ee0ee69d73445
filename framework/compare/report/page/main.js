// The run's summary, and what ties the parts together.

function showSummary(run) {
    const bad = run.counts.failed + run.counts.error;
    const total = whole(run.cases.length);
    const verdict = bad > 0 ? `${whole(bad)} of ${total} failing`
        : run.counts.updated > 0 ? `${whole(run.counts.updated)} of ${total} updated` : `${total} of ${total} passing`;
    document.title = `${verdict}: ${run.title}`;
    $("#verdict").textContent = verdict;
    $("#verdict").className = `badge ${bad > 0 ? "failed" : run.counts.updated > 0 ? "updated" : "passed"}`;
    $("#title").textContent = $("#title").title = run.title;
    const time = new Date(run.time * 1000).toLocaleString([], {dateStyle: "medium", timeStyle: "short"});
    $("#about").textContent =
        [run.device, run.platform, run.driver && `driver ${run.driver}`, time].filter(Boolean).join(" · ");
    for (const outcome of outcomes.filter((name) => run.counts[name] > 0)) {
        const part = element("span", outcome);
        part.style.flexGrow = run.counts[outcome];
        $("#proportions").append(part);
    }
    showCommand($("#accept-all"), run.accept);
}

/** A button's key is its `data-key`, and works while the button can be seen. */
function onKey(event, list) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target === $("#search") || $("#help").open) return;
    const key = event.key === "=" ? "+" : event.key;
    const button = [...document.querySelectorAll("[data-key]")].find(({dataset}) => dataset.key === key);
    if (key === "j" || key === "k") list.step(key === "j" ? 1 : -1);
    else if (key === "/") $("#search").focus();
    else if (button?.offsetParent) button.click();
    else return;
    event.preventDefault();
}

function start(run) {
    const root = document.documentElement;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    (prefersDark.onchange = () => root.classList.toggle("dark", prefersDark.matches))();
    $("#theme").onclick = () => root.classList.toggle("dark");
    $("#help-button").onclick = () => $("#help").showModal();

    run.cases.forEach((test, index) => (test.index = index));
    showSummary(run);
    $("#case").hidden = run.cases.length === 0;
    const viewer = new Viewer();
    const list = new CaseList(run, (test) => {
        showDetails(test);
        viewer.open(test);
    });
    onkeydown = (event) => onKey(event, list);
}
