// The line with the values of one pixel.

const channelNames = (count) => [["Y"], ["Y", "A"], ["R", "G", "B"], ["R", "G", "B", "A"]][count - 1];
const whiteOf = (bytes) => ({1: 255, 2: 65535, 4: 1})[bytes];

/** The fewest digits that name the 32-bit float. */
function exact(value) {
    if (Object.is(value, -0)) return "-0";
    if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
    for (let digits = 1; ; ++digits) {
        const short = Number(value.toPrecision(digits));
        if (Math.fround(short) === Math.fround(value)) return String(short);
    }
}

/** As R, G, B and A, at the depth of `bytes`. */
function widened(pixel, picture, bytes) {
    const scaled = pixel.map((value) => Math.fround(value * (whiteOf(bytes) / whiteOf(picture.bytes))));
    const alpha = pixel.length % 2 === 0 ? scaled.pop() : whiteOf(bytes);
    return [...(scaled.length === 1 ? Array(3).fill(scaled[0]) : scaled), alpha];
}

/** Actual less expected, with the channels of both and the depth of the deeper. */
function changeOf(expected, actual, pictures) {
    const bytes = Math.max(pictures.expected.bytes, pictures.actual.bytes);
    const before = widened(expected, pictures.expected, bytes);
    const change = widened(actual, pictures.actual, bytes).map((value, channel) =>
        Object.is(value, before[channel]) ? 0 : value - before[channel]);
    const colour = change.slice(0, Math.max(expected.length, actual.length) > 2 ? 3 : 1);
    return expected.length % 2 === 0 || actual.length % 2 === 0 ? [...colour, change[3]] : colour;
}

function channelsOf(pixel, format) {
    const names = channelNames(pixel.length);
    return pixel.map((value, channel) => element("span", "channel", element("i", "", names[channel]), format(value)));
}

function sampleOf(side, pixel, picture) {
    const cell = element("span", "sample", element("span", "label", side));
    cell.dataset.side = side;
    if (!pixel) {
        cell.append(picture ? "outside" : "none");
        return cell;
    }
    const [red, green, blue, alpha] = widened(pixel, picture, 4).map((value) => clamp(value, 0, 1) || 0);
    const swatch = element("span", "swatch");
    swatch.style.background = `rgb(${red * 255} ${green * 255} ${blue * 255} / ${picture.opacity ? alpha : 1})`;
    cell.append(swatch, ...channelsOf(pixel, exact));
    return cell;
}

class Readout {
    #node = $("#readout");
    #pictures;
    #values;
    #latest;

    open(test, values) {
        this.#pictures = test.pictures;
        this.#values = values;
        this.#latest = null;
        this.#say("Point at a pixel for its exact values. Scroll to zoom, drag to pan.");
    }

    async show(point) {
        this.#latest = point;
        const pictures = this.#pictures;
        try {
            const [expected, actual] = await Promise.all(
                ["expected", "actual"].map((side) => this.#values.at(side, point.x, point.y)));
            if (point !== this.#latest) return;
            this.#node.replaceChildren(
                element("span", "position", `(${point.x}, ${point.y})`),
                sampleOf("expected", expected, pictures.expected), sampleOf("actual", actual, pictures.actual));
            if (!expected || !actual) return;
            const signed = (value) => element("span", value === 0 ? "" : "changed", (value > 0 ? "+" : "") + exact(value));
            const change = element("span", "sample", element("span", "label", "change"),
                                   ...channelsOf(changeOf(expected, actual, pictures), signed));
            change.dataset.side = "change";
            this.#node.append(change);
        } catch (error) {
            if (point === this.#latest) this.#say(error.message);
        }
    }

    #say(text) {
        this.#node.replaceChildren(element("span", "label", text));
    }
}
