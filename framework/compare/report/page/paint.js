// Draws on one pane. A camera is {x, y, scale}: the image's point at the pane's centre, and CSS pixels a pixel.

class Painter {
    #context;
    #scale;
    #left;
    #top;

    /** Clears the canvas. All drawing is in the screen's own pixels, so that edges stay sharp. */
    constructor(canvas, camera) {
        const {width, height} = canvas.getBoundingClientRect();
        this.width = canvas.width = Math.round(width * devicePixelRatio);
        this.height = canvas.height = Math.round(height * devicePixelRatio);
        this.#context = canvas.getContext("2d");
        this.#scale = camera.scale * devicePixelRatio;
        this.#left = Math.round(this.width / 2 - camera.x * this.#scale);
        this.#top = Math.round(this.height / 2 - camera.y * this.#scale);
    }

    /** `picture` is null if the case has none, and `image` is its Image. `from` and `to` are shares of the width. */
    picture(picture, image, absence, from = 0, to = 1) {
        const context = this.#context;
        const left = Math.round(from * this.width);
        context.save();
        context.beginPath();
        context.rect(left, 0, Math.round(to * this.width) - left, this.height);
        context.clip();
        if (!picture) this.#say(absence);
        else if (!image.complete) this.#say("Loading…");
        else if (image.naturalWidth === 0) this.#say("Cannot show this image", "Keep the report's folder whole");
        else this.#pixels(picture, image);
        context.restore();
    }

    /** Around a region, and never too small to find. */
    outline({x, y, width, height}, colour) {
        const context = this.#context;
        const unit = Math.round(devicePixelRatio) || 1;
        const [left, top, wide, high] = this.#onScreen(x, y, width, height);
        const margin = Math.max(unit, Math.round((10 * unit - Math.max(wide, high)) / 2));
        for (const [style, grown, line] of [["#000a", unit, 4 * unit], [colour, unit, 2 * unit]]) {
            const out = margin + grown;
            context.strokeStyle = style;
            context.lineWidth = line;
            context.strokeRect(left - out, top - out, wide + 2 * out, high + 2 * out);
        }
    }

    divider(share) {
        const x = Math.round(share * this.width);
        for (const [style, half] of [["#0008", 2], ["#fff", 1]]) {
            this.#context.fillStyle = style;
            this.#context.fillRect(x - half * devicePixelRatio, 0, 2 * half * devicePixelRatio, this.height);
        }
    }

    #onScreen(x, y, width, height) {
        const at = (origin, pixel) => origin + Math.round(pixel * this.#scale);
        const left = at(this.#left, x);
        const top = at(this.#top, y);
        return [left, top, at(this.#left, x + width) - left || 1, at(this.#top, y + height) - top || 1];
    }

    /** Only those in view: at a high zoom the whole image would be millions of pixels wide. */
    #pixels(picture, image) {
        const context = this.#context;
        const span = (origin, length, pixels) => {
            const first = clamp(Math.floor(-origin / this.#scale), 0, pixels);
            return [first, clamp(Math.ceil((length - origin) / this.#scale), 0, pixels) - first];
        };
        const [x, width] = span(this.#left, this.width, picture.width);
        const [y, height] = span(this.#top, this.height, picture.height);
        if (width === 0 || height === 0) return;
        const target = this.#onScreen(x, y, width, height);
        if (picture.opacity) {
            context.fillStyle = this.#checkerboard();
            context.fillRect(...target);
        }
        context.imageSmoothingEnabled = this.#scale < 1;
        context.imageSmoothingQuality = "medium";
        context.drawImage(image, x, y, width, height, ...target);
        if (this.#scale < 16 * devicePixelRatio) return;
        context.fillStyle = "#80808040";
        for (let i = 1; i < width; ++i) context.fillRect(this.#onScreen(x + i, y, 1, 1)[0], target[1], 1, target[3]);
        for (let i = 1; i < height; ++i) context.fillRect(target[0], this.#onScreen(x, y + i, 1, 1)[1], target[2], 1);
    }

    #checkerboard() {
        const side = Math.round(8 * devicePixelRatio);
        const tile = Object.assign(element("canvas"), {width: 2 * side, height: 2 * side}).getContext("2d");
        tile.fillStyle = "#cccccc";
        tile.fillRect(0, 0, 2 * side, 2 * side);
        tile.fillStyle = "#999999";
        tile.fillRect(0, 0, side, side);
        tile.fillRect(side, side, side, side);
        return this.#context.createPattern(tile.canvas, "repeat");
    }

    #say(...lines) {
        const context = this.#context;
        context.font = `${13 * devicePixelRatio}px system-ui, sans-serif`;
        context.textAlign = "center";
        context.fillStyle = "#808590";
        lines.forEach((line, i) => context.fillText(line, this.width / 2, this.height / 2 + 20 * i * devicePixelRatio));
    }
}
