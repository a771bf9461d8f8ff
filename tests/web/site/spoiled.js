// Gives the text of each element that is cut off, has a word broken, or lies over another of its kind.
(selector) => {
  const all = [...document.querySelectorAll(selector)];
  const inked = (node) => { const range = new Range(); range.selectNodeContents(node); return range.getBoundingClientRect(); };
  const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const breaksAWord = (element) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); )
      for (const word of text.data.matchAll(/\S+/g)) {
        const range = new Range();
        range.setStart(text, word.index); range.setEnd(text, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size > 1) return true;
      }
  };
  const spills = (element) => {
    const [ink, box] = [inked(element), element.getBoundingClientRect()];
    return ink.right > box.right + 1 || ink.bottom > box.bottom + 4;
  };
  if (!all.length) return ["nothing matches " + selector];
  return all.filter((one) => spills(one) || breaksAWord(one) || all.some((other) => other !== one && overlap(inked(one), inked(other))))
    .map((element) => element.textContent);
}
