// Draws the view that the daemon pushes, and distrusts it as time passes. Plain ES5, for old tablets.
// Outside text only ever goes into textContent.
(function () {
  "use strict";
  var LOST_SECONDS = 6, RETRY_SECONDS = 4, SLIP = 0.001;
  var SPANS = [[86400, "d"], [3600, "h"], [60, "m"]];
  var view = {}, drawn = {}, source = null, shape = "", drawing = false;
  var offset = null, lastSent = null, lastTry = 0, asleep = 0, lastTick = null, slept = false;

  function $(id) { return document.getElementById(id); }

  // The tablet's date is never believed. It only tells that the tablet slept, which its steady clock can miss.
  function steady() { return performance.now() / 1000; }
  function present() { return steady() + offset + asleep; }
  function silence() { return lastSent === null ? steady() : present() - lastSent; }
  function isLost() { return lastSent === null || slept || silence() > LOST_SECONDS; }

  function span(seconds) {
    for (var i = 0; i < SPANS.length; i++) {
      if (seconds >= 2 * SPANS[i][0]) return Math.round(seconds / SPANS[i][0]) + SPANS[i][1];
    }
    return Math.round(Math.max(seconds, 0)) + "s";
  }
  function words(part) {
    if (typeof part === "string") return part;
    return (part.lead ? part.lead + " " : "") + span(present() - part.taken) + " ago" + part.tail;
  }
  function text(line) { return line.map(words).join(" · "); }
  function put(node, value) { if (node.textContent !== value) node.textContent = value; }
  function add(parent, tag, className, value) {
    var node = parent.appendChild(document.createElement(tag));
    node.className = className;
    node.textContent = value || "";
    return node;
  }
  function isAge(part) { return typeof part !== "string"; }
  function isStale(item) { return isLost() || present() > item.until; }
  function staleLine(item, names) {
    return item.line.slice(0, names).concat("UNKNOWN", "stale", item.line.filter(isAge).slice(-1));
  }
  function items(prefix) {
    return Object.keys(view).filter(function (key) { return key.indexOf(prefix) === 0; }).map(function (key) { return view[key]; });
  }

  function plot(parent, trail, label) {
    var known = trail.filter(function (point) { return point !== null; });
    if (known.length < 2) return;
    var low = Math.min.apply(null, known), high = Math.max.apply(null, known);
    // At least a tenth of the value or ten percent, so that a steady number draws a steady line.
    var range = Math.max(high - low, /%/.test(label) ? 10 : Math.abs(high) / 10) || 1, middle = (high + low) / 2;
    var svg = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
    svg.setAttribute("viewBox", "0 0 " + (trail.length - 1) + " 10");
    svg.setAttribute("preserveAspectRatio", "none");
    svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", trail.map(function (point, x) {
      return point === null ? "" : (x && trail[x - 1] !== null ? "L" : "M") + x + " " + (5 - 10 * (point - middle) / range).toFixed(2);
    }).join(""));
  }

  // A node is built again only when what it is made from changes. Otherwise its ages are counted up.
  function kept(next, key, item, variant, tag, build) {
    var entry = drawn[key];
    if (!entry || entry.item !== item || entry.variant !== variant) {
      entry = {item: item, variant: variant, node: entry ? entry.node : document.createElement(tag), ages: []};
      entry.node.textContent = "";
      build(entry.node, function (node, part) { entry.ages.push([node, part]); });
    }
    entry.ages.forEach(function (pair) { put(pair[0], words(pair[1])); });
    next[key] = entry;
    return entry.node;
  }
  function arrange(parent, nodes) {
    nodes.forEach(function (node, index) {
      if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] || null);
    });
    while (parent.children.length > nodes.length) parent.removeChild(parent.lastChild);
  }

  function fillTile(node, ticking, name, line, hasNumber) {
    add(add(node, "span", "name", name), "span", "unseen", line[0].slice(name.length) + " · ");
    var rest = add(node, "span", "rest");
    line.slice(1).forEach(function (part, index) {
      if (index) add(rest, "span", "", " · ");
      var piece = add(rest, "span", index === 0 ? "state" : index === 1 && hasNumber ? "number" : "", words(part));
      if (isAge(part)) ticking(piece, part);
    });
  }
  function drawTile(next, tile) {
    var stale = isStale(tile), tone = stale ? "unknown" : tile.tone;
    return kept(next, "unit " + tile.name, tile, stale, "div", function (node, ticking) {
      node.className = "tile " + tone + (tile.muted ? " muted" : "") + (tile.hidden ? " hidden" : "") +
        (tile.trail.length ? " plotted" : "") + (tile.tone === "bad" || (tile.line.length > 3 && !tile.hidden) ? " wide" : "");
      fillTile(node, ticking, tile.name, stale ? staleLine(tile, 1) : tile.line, !stale && tone !== "unknown" && tile.trail.length);
      plot(node, tile.trail, tile.line[2]);
    });
  }
  function drawHost(next, host, tiles) {
    var stale = isStale(host);
    var about = kept(next, "about " + host.name, host, stale, "div", function (node, ticking) {
      node.className = "about";
      add(node, "h2", "", host.name);
      (stale ? [] : host.gauges).forEach(function (gauge) {
        var shown = add(node, "span", "gauge", gauge[0] + " ");
        add(shown, "b", "", gauge[1]);
        plot(shown, gauge[2], gauge[1]);
      });
      host.age.forEach(function (part) { ticking(add(node, "span", "gauge"), part); });
    });
    var outages = host.outages.map(function (line, index) {
      return kept(next, "outage " + index + host.name, line, isLost(), "div", function (node, ticking) {
        node.className = "tile outage " + (isLost() ? "unknown" : "bad");
        fillTile(node, ticking, host.name, line);
      });
    });
    var grid = kept(next, "grid " + host.name, null, null, "div", function (node) { node.className = "tiles"; });
    var section = kept(next, "host " + host.name, null, null, "section", function (node) { node.className = "host"; });
    arrange(grid, outages.concat(tiles.map(function (tile) { return drawTile(next, tile); })));
    arrange(section, [about, grid]);
    return section;
  }

  function drawHosts(next) {
    var groups = Object.create(null);
    function rank(tile) { return tile.tone === "well" && !isStale(tile) ? 99 : tile.tone === "well" ? 50 : tile.rank; }
    function byName(a, b) { return a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1; }
    function worst(host) { return host.outages.length ? -1 : groups[host.name].length ? rank(groups[host.name][0]) : 100; }
    var hosts = items("host ");
    hosts.forEach(function (host) { groups[host.name] = []; });
    items("unit ").sort(function (a, b) { return rank(a) - rank(b) || byName(a, b); }).forEach(function (tile) {
      groups[tile.host].push(tile);
    });
    hosts.sort(function (a, b) { return worst(a) - worst(b) || byName(a, b); });
    arrange($("hosts"), hosts.map(function (host) { return drawHost(next, host, groups[host.name]); }));
  }

  function drawVerdict() {
    var lost = isLost(), verdict = view.verdict, stale = lost || isStale(verdict);
    var line = lost ? ["NO CONTACT", "contact lost for " + span(silence())] : stale ? staleLine(verdict, 0) : verdict.line;
    var count = items("unit ").length, crowd = window.innerWidth <= 700 ? "" : count > 70 ? "many" : count <= 8 ? "few" : "";
    document.body.className = crowd + (lost ? " lost" : "");
    $("verdict").className = stale ? "unknown" : verdict.tone;
    put($("word"), line[0]);
    put($("summary"), text(line.slice(1)));
    if (document.title !== line[0] + " · Helen") document.title = line[0] + " · Helen";
  }

  function drawHelen(next) {
    var helen = isLost() ? {hearing: "", ailments: [], silences: []} : view.helen;
    put($("hearing"), helen.hearing);
    $("hearing").className = helen.hearing;
    var notices = helen.ailments.map(function (line) { return ["bad", text(line)]; });
    if (helen.silences.length) {
      notices.push(["resting", text(["MUTED"].concat(helen.silences.map(function (silence) {
        return silence[0] + " " + span(silence[1] - present()) + " left";
      })))]);
    }
    arrange($("notices"), notices.map(function (notice, index) {
      var node = kept(next, "notice " + index, null, notice[0], "p", function (made) { made.className = "notice " + notice[0]; });
      put(node, notice[1]);
      return node;
    }));

    var pending = helen.pending && helen.pending.until > present() && helen.pending, exchange = helen.exchange;
    $("pending").hidden = !pending;
    $("exchange").hidden = !exchange;
    $("command").hidden = !helen.command;
    $("talk").hidden = !(pending || exchange || helen.command);
    if (pending) {
      put($("countdown"), Math.ceil(pending.until - present()) + "s");
      put($("question"), pending.question);
    }
    if (exchange) {
      put($("heard"), text((exchange.heard ? ["\u201c" + exchange.heard + "\u201d"] : []).concat(exchange.age)));
      put($("answers"), exchange.answers.map(text).join("  |  "));
    }
    if (helen.command) {
      put($("commands"), helen.command.text);
      put($("shown"), text(helen.command.age));
    }
  }

  // Nobody scrolls a television, so the tiles are as large as they can be while all of them show.
  function fit() {
    var room = $("room"), hosts = $("hosts");
    if (window.innerWidth <= 700) { hosts.style.fontSize = "16px"; return; }
    if (shape === [room.offsetWidth, room.offsetHeight, hosts.offsetHeight].join()) return;
    var low = 11, high = Math.max(window.innerWidth / 27, low);
    while (high - low > 0.5) {
      var size = (low + high) / 2;
      hosts.style.fontSize = size + "px";
      if (hosts.offsetHeight <= room.clientHeight) low = size; else high = size;
    }
    hosts.style.fontSize = low + "px";
    shape = [room.offsetWidth, room.offsetHeight, hosts.offsetHeight].join();
  }

  function draw() {
    var next = Object.create(null);
    drawing = false;
    drawVerdict();
    drawHelen(next);
    drawHosts(next);
    drawn = next;
    fit();
  }

  function connect() {
    if (source) source.close();
    lastTry = steady();
    source = new EventSource("events" + location.search);
    source.onmessage = function (event) {
      var message = JSON.parse(event.data), gap = message.now - steady();
      // A message can only be late, so the least delay seen is the best guess, and a backlog is not taken for news.
      offset = message.whole ? gap : Math.max(gap, offset - SLIP * (message.now - lastSent));
      if (message.whole) { view = {}; asleep = 0; slept = false; }
      lastSent = message.now;
      Object.keys(message.set).forEach(function (key) { view[key] = message.set[key]; });
      message.gone.forEach(function (key) { delete view[key]; });
      if (!drawing) setTimeout(draw, 0);
      drawing = true;
    };
  }

  function tick() {
    var date = Date.now() / 1000 - steady();
    if (lastTick !== null && date - lastTick > LOST_SECONDS) { asleep += date - lastTick; slept = true; }
    lastTick = date;
    if (isLost() && steady() - lastTry > RETRY_SECONDS) connect();
    draw();
  }

  $("copy").onclick = function () {
    // The clipboard's own API is missing from a page that is not on HTTPS or loopback.
    window.getSelection().selectAllChildren($("commands"));
    put($("copy"), document.execCommand("copy") ? "Copied" : "Selected");
    setTimeout(function () { put($("copy"), "Copy"); }, 2000);
  };
  window.onresize = draw;
  document.addEventListener("visibilitychange", tick);
  connect();
  setInterval(tick, 500);
})();
