//! The chart of the manual: our speed as a multiple of the authors', with the targets.

use crate::Measured;

const LEFT: f64 = 270.0;
const PIXELS_PER_UNIT: f64 = 44.0;
const ROW: f64 = 16.0;

pub fn draw(results: &[Measured]) -> String {
    let (mut shapes, mut y, mut previous) = (Vec::new(), 52.0, "");
    for result in results.iter().filter(|result| result.name.starts_with("qTESLA")) {
        let Some((gain, Some(target))) = result.against_authors() else { continue };
        if previous != result.name {
            (y, previous) = (y + ROW / 2.0, &result.name);
            shapes.push(format!(r#"<text x="12" y="{}" font-weight="bold">{previous}</text>"#, y + 11.0));
        }
        let (width, mark, baseline) = (gain * PIXELS_PER_UNIT, LEFT + target * PIXELS_PER_UNIT, y + 11.0);
        let colour = if gain >= target { "#3b7dd8" } else { "#e08a1e" };
        shapes.extend([
            format!(r#"<text x="{}" y="{baseline}" text-anchor="end">{}</text>"#, LEFT - 8.0, result.operation),
            format!(r#"<rect x="{LEFT}" y="{y}" width="{width:.1}" height="13" fill="{colour}"/>"#),
            format!(r#"<path d="M{mark:.1} {y}v13" stroke="black" stroke-width="2"/>"#),
            format!(r#"<text x="{:.1}" y="{baseline}">{gain:.2}×</text>"#, mark.max(LEFT + width) + 6.0),
        ]);
        y += ROW;
    }
    let (height, authors) = (y + ROW, LEFT + PIXELS_PER_UNIT);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="880" height="{height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="12" y="22" font-size="15" font-weight="bold">Times faster than the authors' software, on one thread with AVX2</text>
<text x="12" y="41">The dashed line is the authors' speed. A black mark is the target; an orange bar misses it.</text>
{}
<path d="M{authors} 54V{y}" stroke="#444" stroke-dasharray="3"/>
</svg>
"##,
        shapes.join("\n")
    )
}
