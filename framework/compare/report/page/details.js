// What is said about one case, around its images.

function showFindings(test) {
    $("#outcome").className = `badge ${test.outcome}`;
    $("#outcome").textContent = test.outcome;
    $("#name").textContent = test.name;
    const sources = ["chain", "input", "expected", "actual"].filter((key) => test[key]);
    $("#sources").replaceChildren(...sources.map((key) => element("span", "", `${key} `, element("code", "", test[key]))));

    setText($("#message"), test.failures.includes(test.message) ? "" : test.message);
    $("#message").classList.toggle("sentence", !test.message?.includes("\n"));
    const notes = [...test.notes];
    if ([test.pictures?.expected, test.pictures?.actual].some((picture) => picture?.bytes === 4))
        notes.push("floats are drawn clamped to 0..1 after the exposure, and NaN as 0; the values under the pointer are "
                   + (test.pictures.rounded ? "rounded to 32-bit floats" : "exact"));
    if (test.outcome === "passed") notes.push("the report keeps no images of a case that passes");
    $("#reasons").replaceChildren(...test.failures.map((text) => element("li", "", text)),
                                  ...notes.map((text) => element("li", "note", text)));
    $("#findings").className = test.outcome;

    $("#accept span").textContent = test.pictures?.expected || test.failures.length > 0 ? "Accept the change" : "Create the reference";
    showCommand($("#accept"), test.accept);
}

/** JSON has null for a number that is not finite. */
function showMetrics(test) {
    const shown = (value, digits) => (value === null ? "–" : rounded(value, digits));
    const {box, worst, differing_pixels: differing} = test;
    const share = test.pixels > 0 ? (100 * differing) / test.pixels : 0;
    const tiles = [
        ["Differing pixels", whole(differing), `${rounded(share, 3)}% of ${whole(test.pixels)}`],
        ["Max difference", rounded(test.max_diff ?? Infinity), `mean ${rounded(test.mean_diff ?? Infinity, 3)}`],
        ["PSNR", differing === 0 ? "∞" : test.psnr === null ? "–" : `${test.psnr.toFixed(2)} dB`, `as ${test.pixel}`],
        ["SSIM", test.ssim?.toFixed(6) ?? "–", ""],
        ["Max CIEDE2000", shown(test.max_delta_e, 3), `mean ${shown(test.mean_delta_e, 3)}`],
    ];
    if (test.flip !== undefined) tiles.push(["Mean FLIP", shown(test.flip, 4), ""]);
    if (box) tiles.push(["Worst pixel", `(${worst.x}, ${worst.y})`, `box ${box.width}×${box.height} at (${box.x}, ${box.y})`]);
    $("#metrics").replaceChildren(...tiles.map(([name, value, more]) =>
        element("div", "", element("dt", "", name), element("dd", "", element("b", "", value), more))));
}

/** A bin is [top, pixels]; see histogram.hpp. The colours are those of heat_map.cpp. */
function showHistogram({histogram, allowed, ignores}) {
    const tallest = Math.max(...histogram.map(([, pixels]) => pixels));
    const most = Math.max(0, ...histogram.map(([top]) => top ?? 0));
    const isStepwise = histogram.every(([top], i) => top === i + 1);
    const short = (top) => (isStepwise ? "" : "≤") + (top < 0.01 ? top.toExponential(0) : rounded(top, 2));
    const labelStep = Math.ceil(histogram.length / (isStepwise ? 20 : Number.isInteger(most) && most < 1000 ? 10 : 6));
    $("#bars").replaceChildren(...histogram.map(([top, pixels], i) => {
        const bar = element("span", "bar");
        bar.style.height = `${(100 * Math.log1p(pixels)) / Math.log1p(tallest)}%`;
        bar.style.background = top === null ? "var(--not-finite)" : top <= allowed ? "var(--within)"
            : `rgb(255 ${(200 * (top - allowed)) / (most - allowed)} 0)`;
        const label = (histogram.length - 1 - i) % labelStep > 0 ? "" : top === null ? "NaN" : short(top);
        const bin = element("div", "", element("div", "", bar), element("span", "", label));
        const range = top === null ? "NaN or ∞" : `over ${rounded(histogram[i - 1]?.[0] ?? 0)}, up to ${rounded(top)}`;
        bin.title = bin.ariaLabel = `${range}: ${whole(pixels)} ${pixels === 1 ? "pixel" : "pixels"}`;
        bin.role = "img";
        return bin;
    }));
    const keys = [
        ["within", `up to ${rounded(allowed)}`, allowed > 0],
        ["beyond", allowed > 0 ? "beyond" : "differs", most > allowed],
        ["not-finite", "NaN or ∞", histogram.at(-1)[0] === null],
        ["ignored", "ignored", ignores],
    ];
    $("#legend").replaceChildren(...keys.filter((key) => key[2]).map(([kind, text]) => element("span", kind, text)));
}

function showDetails(test) {
    showFindings(test);
    const difference = test.pictures?.difference;
    $("#numbers").hidden = test.pixels === null;
    $("#histogram").hidden = !difference?.histogram.length;
    if (!$("#numbers").hidden) showMetrics(test);
    if (!$("#histogram").hidden) showHistogram(difference);
}
