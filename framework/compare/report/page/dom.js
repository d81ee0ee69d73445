// Users' texts enter the page only through these, as text nodes.

const $ = (selector) => document.querySelector(selector);

function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children.filter((child) => child != null));
    return node;
}

/** Hides `holder` if there is no text. */
function setText(node, text, holder = node) {
    node.textContent = text ?? "";
    holder.hidden = !text;
}

const setPressed = (button, pressed) => button.setAttribute("aria-pressed", pressed);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const whole = (count) => count.toLocaleString("en");
const rounded = (value, digits = 4) =>
    value === Infinity ? "∞" : String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));

/** Fills a `.command`, or hides it. */
function showCommand(holder, command) {
    const code = holder.querySelector("code");
    const button = holder.querySelector("button");
    setText(code, command, holder);
    code.title = command ?? "";
    button.textContent = "Copy";
    button.onclick = async () => {
        try {
            await navigator.clipboard.writeText(command);
            button.textContent = "Copied";
        } catch {
            // A page served over plain HTTP has no navigator.clipboard.
            getSelection().selectAllChildren(code);
            button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
        }
        setTimeout(() => (button.textContent = "Copy"), 2000);
    };
}
