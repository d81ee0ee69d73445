// The panes of one case, which share a camera. The view chosen is kept from case to case.

const sides = ["expected", "actual", "difference"];
const mostZoom = 128;

class Viewer {
    #figures = [...document.querySelectorAll("#panes figure")];
    #readout = new Readout();
    #test = null;
    #images = {};
    #values;
    #stops = 0;
    #exposed = {};  // what stands in for the images, unless the exposure is 0
    #extent;
    #camera;
    #framed;  // the region that is kept fitted as the panes change size, until the user zooms or pans
    #cursor;
    #chosenMode = "side";
    #showsBox = true;
    #blinkSide = 0;
    #paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
    #frame = 0;

    constructor() {
        const on = (selector, action) => ($(selector).onclick = () => this.#change(action));
        for (const {dataset} of $("#modes").children)
            on(`[data-mode=${dataset.mode}]`, () => (this.#chosenMode = dataset.mode));
        on("#pause", () => (this.#paused = !this.#paused));
        on("#flip", () => {
            this.#paused = true;
            this.#blinkSide ^= 1;
        });
        on("#box", () => (this.#showsBox = !this.#showsBox));
        on("#to-box", () => (this.#framed = this.#test.box));
        on("#fit", () => (this.#framed = this.#extent));
        on("#zoom", () => this.#zoomTo(1));
        on("#zoom-in", () => this.#zoomTo(2 ** (Math.floor(Math.log2(this.#camera.scale)) + 1)));
        on("#zoom-out", () => this.#zoomTo(2 ** (Math.ceil(Math.log2(this.#camera.scale)) - 1)));
        for (const [button, step] of [["#darker", -1], ["#brighter", 1]]) on(button, () => this.#expose(this.#stops + step));
        on("#exposure", () => this.#expose(0));
        on("#worst", () => this.#goToWorst());
        $("#wipe").oninput = () => this.#redraw();
        $("#panes").onkeydown = (event) => this.#onArrow(event);
        for (const figure of this.#figures) this.#listenTo(figure.querySelector("canvas"));
        new ResizeObserver(() => this.#change(() => {})).observe($("#panes"));
        setInterval(() => {
            if (this.#test && this.#mode === "blink" && !this.#paused) this.#change(() => (this.#blinkSide ^= 1));
        }, 600);
    }

    open(test) {
        $("#viewer").hidden = !test.pictures;
        this.#test = test.pictures ? test : null;
        this.#images = {};
        if (!this.#test) return;
        const present = sides.filter((side) => test.pictures[side]);
        for (const side of present) {
            const image = (this.#images[side] = new Image());
            image.onload = image.onerror = () => this.#redraw();
            image.src = test.pictures[side].file;
        }
        const longest = (side) => Math.max(...present.map((name) => test.pictures[name][side]));
        this.#framed = this.#extent = {x: 0, y: 0, width: longest("width"), height: longest("height")};
        this.#cursor = null;
        this.#readout.open(test, (this.#values = new Values(test)));
        this.#expose(0);
        this.#change(() => {});
    }

    get #mode() {
        return this.#offers(this.#chosenMode) ? this.#chosenMode : "side";
    }

    #offers(mode) {
        const {expected, actual, difference} = this.#test.pictures;
        return mode === "side" || Boolean(mode === "difference" ? difference : expected && actual);
    }

    /** For each pane, the side that it shows. */
    get #shown() {
        if (this.#mode === "side") return this.#test.pictures.difference ? sides : sides.slice(0, 2);
        return [{wipe: "expected", blink: sides[this.#blinkSide], difference: "difference"}[this.#mode]];
    }

    get #paneSize() {
        return this.#figures[0].querySelector("canvas").getBoundingClientRect();
    }

    #change(action) {
        if (!this.#test) return;
        action();
        this.#updateControls();
        if (this.#framed) this.#camera = this.#cameraFor(this.#framed);
        $("#zoom").textContent = `${rounded(Math.round(this.#camera.scale * 1000) / 10, 3)}%`;
        this.#redraw();
    }

    #updateControls() {
        const mode = this.#mode;
        for (const button of $("#modes").children) {
            setPressed(button, button.dataset.mode === mode);
            button.disabled = !this.#offers(button.dataset.mode);
        }
        for (const selector of ["#worst", "#box", "#to-box"]) $(selector).disabled = !this.#test.box;
        setPressed($("#box"), this.#showsBox);
        setPressed($("#pause"), this.#paused);
        $("#blink-tools").hidden = mode !== "blink";
        $("#wipe").hidden = mode !== "wipe";
        this.#figures.forEach((figure, i) => {
            figure.hidden = i >= this.#shown.length;
            if (figure.hidden) return;
            const named = mode === "wipe" ? sides.slice(0, 2) : [this.#shown[i]];
            figure.firstElementChild.replaceChildren(...named.map((side) => this.#captionOf(side)));
        });
    }

    #expose(stops) {
        this.#stops = clamp(stops, -24, 24);
        $("#exposure").textContent = `${this.#stops > 0 ? "+" : ""}${this.#stops} EV`;
        const exposed = (this.#exposed = this.#stops === 0 ? {} : {...this.#exposed});
        for (const side of this.#stops === 0 ? [] : sides.slice(0, 2).filter((name) => this.#test.pictures[name]))
            this.#values.exposed(side, 2 ** this.#stops).then(
                (canvas) => this.#change(() => (exposed[side] = canvas)),
                (error) => ($("#readout").textContent = error.message));
    }

    #captionOf(side) {
        const picture = this.#test.pictures[side];
        const facts = picture?.pixel ? `${picture.width}×${picture.height} ${picture.pixel}` : "";
        const role = this.#test.outcome === "updated" ? {expected: "before", actual: "now"}[side] : null;
        return element("span", "", element("b", "", role ?? side), " ", facts);
    }

    /** Enlarges by whole factors only, so that all pixels have one size. */
    #cameraFor({x, y, width, height}) {
        const pane = this.#paneSize;
        const scale = Math.min(Math.max(pane.width - 16, 16) / width, Math.max(pane.height - 16, 16) / height);
        return {x: x + width / 2, y: y + height / 2, scale: scale > 1 ? Math.min(Math.floor(scale), 64) : scale};
    }

    /** The image's point at `offset` from the pane's centre stays where it is. */
    #zoomTo(wanted, offset = {x: 0, y: 0}) {
        const {x, y, scale: old} = this.#camera;
        const scale = clamp(wanted, Math.min(1, this.#cameraFor(this.#extent).scale / 2), mostZoom);
        this.#moveTo(x + offset.x / old - offset.x / scale, y + offset.y / old - offset.y / scale, scale);
    }

    #moveTo(x, y, scale = this.#camera.scale) {
        this.#framed = null;
        this.#camera = {x: clamp(x, 0, this.#extent.width), y: clamp(y, 0, this.#extent.height), scale};
    }

    #goToWorst() {
        const {x, y} = this.#test.worst;
        this.#moveTo(x + 0.5, y + 0.5, Math.max(this.#camera.scale, 16));
        this.#pointAt(x, y);
        $("#panes").focus();
    }

    #pointAt(x, y) {
        if (x < 0 || y < 0 || x >= this.#extent.width || y >= this.#extent.height) return;
        if (x === this.#cursor?.x && y === this.#cursor?.y) return;
        this.#cursor = {x, y, width: 1, height: 1};
        this.#readout.show(this.#cursor);
        this.#redraw();
    }

    #onArrow(event) {
        const step = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
        if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        const from = this.#cursor ?? this.#camera;
        const stride = event.shiftKey ? 10 : 1;
        const x = clamp(Math.floor(from.x) + step[0] * stride, 0, this.#extent.width - 1);
        const y = clamp(Math.floor(from.y) + step[1] * stride, 0, this.#extent.height - 1);
        this.#pointAt(x, y);
        const near = (centre, pixel, length) => {
            const reach = Math.max(0, length / 2 / this.#camera.scale - 1);
            return clamp(centre, pixel + 0.5 - reach, pixel + 0.5 + reach);
        };
        const {width, height} = this.#paneSize;
        this.#change(() => this.#moveTo(near(this.#camera.x, x, width), near(this.#camera.y, y, height)));
    }

    #listenTo(canvas) {
        const offsetOf = (event) => {
            const {left, top, width, height} = canvas.getBoundingClientRect();
            return {x: event.clientX - left - width / 2, y: event.clientY - top - height / 2};
        };
        const shareOf = (event) => 0.5 + offsetOf(event).x / canvas.clientWidth;
        const isOnDivider = (event) =>
            this.#mode === "wipe" && Math.abs(shareOf(event) - $("#wipe").value / 100) * canvas.clientWidth < 8;
        const point = (event) => {
            const offset = offsetOf(event);
            const {x, y, scale} = this.#camera;
            this.#pointAt(Math.floor(x + offset.x / scale), Math.floor(y + offset.y / scale));
        };
        let drag = null;
        canvas.onpointerdown = (event) => {
            if (event.button !== 0) return;
            canvas.setPointerCapture(event.pointerId);
            drag = {wipes: isOnDivider(event), last: offsetOf(event)};
            point(event);
        };
        canvas.onpointerup = canvas.onpointercancel = () => (drag = null);
        canvas.onpointermove = (event) => {
            if (!drag) {
                canvas.style.cursor = isOnDivider(event) ? "ew-resize" : "";
                point(event);
            } else if (drag.wipes) {
                this.#change(() => ($("#wipe").value = 100 * shareOf(event)));
            } else {
                const {x, y, scale} = this.#camera;
                const now = offsetOf(event);
                this.#change(() => this.#moveTo(x - (now.x - drag.last.x) / scale, y - (now.y - drag.last.y) / scale));
                drag.last = now;
            }
        };
        canvas.addEventListener("wheel", (event) => {
            event.preventDefault();
            const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
            this.#change(() => this.#zoomTo(this.#camera.scale * 2 ** (-pixels / 240), offsetOf(event)));
        }, {passive: false});
    }

    #redraw() {
        this.#frame ||= requestAnimationFrame(() => {
            this.#frame = 0;
            if (this.#test) this.#shown.forEach((side, i) => this.#paint(this.#figures[i], side));
        });
    }

    #paint(figure, side) {
        const painter = new Painter(figure.querySelector("canvas"), this.#camera);
        const draw = (name, from, to) =>
            painter.picture(this.#test.pictures[name], this.#exposed[name] ?? this.#images[name], `No ${name} image`, from, to);
        if (this.#mode === "wipe") {
            const share = $("#wipe").value / 100;
            draw("expected", 0, share);
            draw("actual", share, 1);
            painter.divider(share);
        } else {
            draw(side);
        }
        if (!this.#test.pictures[side]) return;
        if (this.#showsBox && this.#test.box) painter.outline(this.#test.box, "#22d3ee");
        if (this.#cursor) painter.outline(this.#cursor, "#fff");
    }
}
