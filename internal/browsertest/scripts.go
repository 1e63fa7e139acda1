package browsertest

// These run in either browser.

// drawCharts gives the number of charts, once each has been scrolled to and drawn at its width.
const drawCharts = `(async () => {
	const plots = [...document.querySelectorAll(".plot")];
	for (const plot of plots) {
		const drawn = () => plot.querySelector("svg text") && Math.abs(plot.querySelector("svg").getBoundingClientRect().width - plot.clientWidth) < 1;
		for (let tries = 0; !drawn(); tries++) {
			if (tries > 3000) throw new Error("this chart is not drawn: " + plot.ariaLabel);
			plot.scrollIntoView();
			await new Promise(done => setTimeout(done, 20));
		}
	}
	scrollTo(0, 0);
	return plots.length;
})()`

const layoutFaults = `(() => {
	const root = document.documentElement;
	const faults = root.scrollWidth > root.clientWidth ? ["the page scrolls sideways"] : [];
	const shown = (selector) => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
	for (const cell of shown(".table thead th, .table tbody tr > *")) {
		const text = document.createRange();
		text.selectNodeContents(cell);
		const [inner, outer] = [text, cell].map(e => e.getBoundingClientRect());
		if (inner.width && (inner.left < outer.left - 1 || inner.right > outer.right + 1)) faults.push("spills from its cell: " + cell.textContent);
	}
	for (const badge of shown(".table td:last-child > .badge"))
		if (badge.getBoundingClientRect().right > badge.closest(".scroll").getBoundingClientRect().right + 1) faults.push("out of sight: " + badge.textContent);
	for (const svg of document.querySelectorAll(".plot svg")) {
		const frame = svg.getBoundingClientRect();
		const texts = [...svg.querySelectorAll("text")].filter(e => e.textContent.trim().length > 1)
			.map(e => ({text: e.textContent, box: e.getBoundingClientRect(), slanted: Math.abs(e.getCTM().a * e.getCTM().b) > 0.01}));
		texts.forEach(({text, box: a, slanted}, i) => {
			if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1 || a.bottom > frame.bottom + 1)
				faults.push("cut off: " + text);
			for (const {text: other, box: b, slanted: also} of texts.slice(0, i))
				if (!(slanted && also) && a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2)
					faults.push("overlap: " + text + " and " + other);
		});
	}
	return faults;
})()`
