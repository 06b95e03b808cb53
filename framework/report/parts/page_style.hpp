// The style sheet of report.html.
#pragma once

namespace hgl {

inline constexpr const char* report_style = R"css(
:root { color-scheme: light dark; --ink: #1c2430; --soft: #5b6675; --line: #dfe3e9;
  --page: #fff; --shade: #f5f7fa; --accent: #0b63a5; --best: #e6f1fa; --alert: #b3400c; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ee; --soft: #9ba6b5; --line: #343c48; --page: #14181e; --shade: #1c222b;
    --accent: #74b9f0; --best: #1b3247; --alert: #ff9a66; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 88rem; padding: 2rem 1.5rem 4rem; color: var(--ink);
  background: var(--page); font: 15px/1.5 system-ui, sans-serif; display: grid; gap: 0 2.5rem;
  grid-template-columns: 13rem minmax(0, 1fr); }
nav { position: sticky; top: 2rem; align-self: start; max-height: 92vh; overflow-y: auto;
  font-size: .88rem; overflow-wrap: anywhere; }
nav a { display: block; padding: .28rem .8rem; color: var(--soft); text-decoration: none;
  border-left: 2px solid var(--line); }
nav a:hover, nav a:focus { color: var(--accent); border-color: var(--accent); }
h1 { margin: 0 0 1rem; font-size: 1.9rem; line-height: 1.2; overflow-wrap: anywhere; }
h2 { margin: 3rem 0 .6rem; padding-bottom: .3rem; font-size: 1.3rem;
  border-bottom: 1px solid var(--line); }
h3 { margin: 1.8rem 0 .5rem; font-size: 1.02rem; }
p { max-width: 50rem; margin: .5rem 0; color: var(--soft); }
.plain p { color: var(--ink); font-size: 1.05rem; }
ul.choices { max-width: 50rem; padding-left: 1.2rem; overflow-wrap: anywhere; }
.facts { display: flex; flex-wrap: wrap; gap: .6rem; margin: 0; padding: 0; list-style: none; }
.facts li { min-width: 7.5rem; padding: .55rem .9rem; border-radius: 8px; color: var(--soft);
  background: var(--shade); font-size: .85rem; }
.facts b { display: block; color: var(--ink); font-size: 1.25rem; }
.alert { max-width: none; margin: 1rem 0; padding: .6rem .9rem; color: var(--ink);
  background: var(--shade); border-left: 4px solid var(--alert); }
.figures { display: grid; gap: 1rem; margin: .8rem 0;
  grid-template-columns: repeat(auto-fill, minmax(min(18rem, 100%), 1fr)); }
.panels { display: flex; flex-wrap: wrap; gap: 1rem; margin: .8rem 0; }
.panels figure { flex: 1 1 26rem; max-width: 56rem; }
.panels svg { max-height: 36rem; }
figure { margin: 0; break-inside: avoid; }
figure svg { display: block; width: 100%; height: auto; background: #fff;
  border: 1px solid var(--line); border-radius: 8px; }
figcaption { margin-top: .2rem; color: var(--soft); font-size: .75rem; overflow-wrap: anywhere; }
.tables { display: flex; flex-wrap: wrap; gap: 0 2.5rem; }
.table { max-width: 100%; margin: .8rem 0; overflow-x: auto; }
table { min-width: min(20rem, 100%); border-collapse: collapse; font-size: .88rem;
  font-variant-numeric: tabular-nums; }
caption { padding-bottom: .3rem; text-align: left; font-weight: 600; }
th, td { padding: .3rem 1.1rem .3rem .7rem; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--line); position: relative; }
th { color: var(--soft); font-weight: 600; border-bottom-width: 2px; }
.words { text-align: left; }
td.words { white-space: normal; }
.best { font-weight: 700; background: var(--best); }
td small { color: var(--soft); font-weight: 400; }
td abbr { position: absolute; right: .25rem; color: var(--alert); text-decoration: none; }
td abbr.up { color: var(--accent); }
.wide td small { display: block; line-height: 1.1; }
.wide td abbr { top: .3rem; }
.wide td { vertical-align: top; }
.sum td { background: var(--shade); white-space: nowrap; }
.sum td.best { background: var(--best); }
p.legend { width: 0; min-width: 100%; font-size: .8rem; }
details { margin: .5rem 0; }
summary { cursor: pointer; color: var(--accent); }
pre { margin: .5rem 0; padding: .8rem 1rem; overflow-x: auto; border-radius: 8px;
  background: var(--shade); font: .82rem/1.45 ui-monospace, monospace; }
@media (max-width: 30rem) { th, td { padding: .3rem .4rem; } th { white-space: normal; } }
@media (max-width: 62rem), print { body { display: block; padding: 1rem; } nav { display: none; } }
)css";

}  // namespace hgl
