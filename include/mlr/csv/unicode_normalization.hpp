#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>

// Canonical composition, as in Unicode's NFC, of Latin, modern Greek, Cyrillic, kana and Hangul.
// All text here must be valid UTF-8.
namespace mlr::detail::csv {

struct CombiningMark {
  char32_t code_point;
  std::string_view pairs;  ///< Each base character, followed by its composite with the mark.
};

inline constexpr std::array<CombiningMark, 27> combining_marks = {{
    {0x0300, "AÀEÈIÌNǸOÒUÙWẀYỲaàeèiìnǹoòuùwẁyỳÂẦÊỀÔỒÜǛâầêềôồüǜĂẰăằĒḔēḕŌṐōṑƠỜơờƯỪưừЕЀИЍеѐиѝ"},
    {0x0301,
     "AÁCĆEÉGǴIÍKḰLĹMḾNŃOÓPṔRŔSŚUÚWẂYÝZŹaácćeégǵiíkḱlĺmḿnńoópṕrŕsśuúwẃyýzźÂẤÅǺÆǼÇḈÊẾÏḮ"
     "ÔỐÕṌØǾÜǗâấåǻæǽçḉêếïḯôốõṍøǿüǘĂẮăắĒḖēḗŌṒōṓŨṸũṹƠỚơớƯỨưứΑΆΕΈΗΉΙΊΟΌΥΎΩΏαάεέηήιίοόυύωώ"
     "ϊΐϋΰГЃКЌгѓкќ"},
    {0x0302, "AÂCĈEÊGĜHĤIÎJĴOÔSŜUÛWŴYŶZẐaâcĉeêgĝhĥiîjĵoôsŝuûwŵyŷzẑẠẬạậẸỆẹệỌỘọộ"},
    {0x0303, "AÃEẼIĨNÑOÕUŨVṼYỸaãeẽiĩnñoõuũvṽyỹÂẪÊỄÔỖâẫêễôỗĂẴăẵƠỠơỡƯỮưữ"},
    {0x0304, "AĀEĒGḠIĪOŌUŪYȲaāeēgḡiīoōuūyȳÄǞÆǢÕȬÖȪÜǕäǟæǣõȭöȫüǖǪǬǫǭȦǠȧǡȮȰȯȱИӢУӮиӣуӯḶḸḷḹṚṜṛṝ"},
    {0x0306, "AĂEĔGĞIĬOŎUŬaăeĕgğiĭoŏuŭȨḜȩḝАӐЕӖЖӁИЙУЎаӑеӗжӂийуўẠẶạặ"},
    {0x0307,
     "AȦBḂCĊDḊEĖFḞGĠHḢIİMṀNṄOȮPṖRṘSṠTṪWẆXẊYẎZŻaȧbḃcċdḋeėfḟgġhḣmṁnṅoȯpṗrṙsṡtṫwẇxẋyẏzżŚṤ"
     "śṥŠṦšṧſẛṢṨṣṩ"},
    {0x0308,
     "AÄEËHḦIÏOÖUÜWẄXẌYŸaäeëhḧiïoötẗuüwẅxẍyÿÕṎõṏŪṺūṻΙΪΥΫιϊυϋІЇАӒЕЁЖӜЗӞИӤОӦУӰЧӴЫӸЭӬаӓеё"
     "жӝзӟиӥоӧуӱчӵыӹэӭіїӘӚәӛӨӪөӫ"},
    {0x0309, "AẢEẺIỈOỎUỦYỶaảeẻiỉoỏuủyỷÂẨÊỂÔỔâẩêểôổĂẲăẳƠỞơởƯỬưử"},
    {0x030A, "AÅUŮaåuůwẘyẙ"},
    {0x030B, "OŐUŰoőuűУӲуӳ"},
    {0x030C, "AǍCČDĎEĚGǦHȞIǏKǨLĽNŇOǑRŘSŠTŤUǓZŽaǎcčdďeěgǧhȟiǐjǰkǩlľnňoǒrřsštťuǔzžÜǙüǚƷǮ"},
    {0x030F, "AȀEȄIȈOȌRȐUȔaȁeȅiȉoȍrȑuȕѴѶѵѷ"},
    {0x0311, "AȂEȆIȊOȎRȒUȖaȃeȇiȋoȏrȓuȗ"},
    {0x031B, "OƠUƯoơuưÒỜÓỚÕỠÙỪÚỨòờóớõỡùừúứŨỮũữỌỢọợỎỞỏởỤỰụựỦỬủử"},
    {0x0323,
     "AẠBḄDḌEẸHḤIỊKḲLḶMṂNṆOỌRṚSṢTṬUỤVṾWẈYỴZẒaạbḅdḍeẹhḥiịkḳlḷmṃnṇoọrṛsṣtṭuụvṿwẉyỵzẓÂẬÊỆ"
     "ÔỘâậêệôộĂẶăặƠỢơợƯỰưựṠṨṡṩ"},
    {0x0324, "UṲuṳ"},
    {0x0325, "AḀaḁ"},
    {0x0326, "SȘTȚsștț"},
    {0x0327, "CÇDḐEȨGĢHḨKĶLĻNŅRŖSŞTŢcçdḑeȩgģhḩkķlļnņrŗsştţĆḈćḉĔḜĕḝ"},
    {0x0328, "AĄEĘIĮOǪUŲaąeęiįoǫuųŌǬōǭ"},
    {0x032D, "DḒEḘLḼNṊTṰUṶdḓeḙlḽnṋtṱuṷ"},
    {0x032E, "HḪhḫ"},
    {0x0330, "EḚIḬUṴeḛiḭuṵ"},
    {0x0331, "BḆDḎKḴLḺNṈRṞTṮZẔbḇdḏhẖkḵlḻnṉrṟtṯzẕ"},
    {0x3099,
     "うゔかがきぎくぐけげこごさざしじすずせぜそぞただちぢつづてでとどはばひびふぶへべ"
     "ほぼゝゞウヴカガキギクグケゲコゴサザシジスズセゼソゾタダチヂツヅテデトドハバヒビ"
     "フブヘベホボワヷヰヸヱヹヲヺヽヾ"},
    {0x309A, "はぱひぴふぷへぺほぽハパヒピフプヘペホポ"},
}};

MLR_NOINLINE inline std::string_view remove_character(std::string_view& text) {
  const std::string_view character = text.substr(0, get_character_length(text));
  text.remove_prefix(character.size());
  return character;
}

inline char32_t decode_character(std::string_view character) {
  const char32_t lead = static_cast<unsigned char>(character[0]);
  char32_t code_point = character.size() == 1 ? lead : lead & (0x7FU >> character.size());
  for (const char c : character.substr(1))
    code_point = code_point << 6 | (static_cast<unsigned char>(c) & 0x3FU);
  return code_point;
}

/// Whether `text` starts with a character that may compose with the one before it. Each of those is
/// in U+0300 to U+033F, U+1140 to U+11FF, or is U+3099 or U+309A.
inline bool starts_with_combining(std::string_view text) {
  if (text[0] == '\xE1') return text[1] >= '\x85' && text[1] <= '\x87';
  return text[0] == '\xCC' || text.starts_with("\xE3\x82\x99") || text.starts_with("\xE3\x82\x9A");
}

/// A syllable is U+AC00 + (21 L + V) 28 + T for its leading consonant, vowel and trailing consonant
/// (The Unicode Standard, section 3.12). Empty if the two code points do not compose.
inline std::string compose_hangul(char32_t first, char32_t second) {
  constexpr char32_t first_syllable = 0xAC00;
  const char32_t leading = first - 0x1100;  // These wrap around below their ranges.
  const char32_t vowel = second - 0x1161;
  const char32_t index = first - first_syllable;
  const char32_t trailing = second - 0x11A7;
  char32_t syllable = 0;
  if (leading < 19 && vowel < 21) {
    syllable = first_syllable + (21 * leading + vowel) * 28;
  } else if (index < 19 * 21 * 28 && index % 28 == 0 && trailing >= 1 && trailing < 28) {
    syllable = first + trailing;
  } else {
    return "";
  }
  return {static_cast<char>(0xE0 | syllable >> 12),
          static_cast<char>(0x80 | (syllable >> 6 & 0x3F)),
          static_cast<char>(0x80 | (syllable & 0x3F))};
}

/// The one character that is equivalent to `base` followed by `next`, or empty if there is none.
MLR_COLD inline std::string compose_pair(std::string_view base, std::string_view next) {
  const char32_t code_point = decode_character(next);
  if (code_point < combining_marks.front().code_point) return "";
  const auto mark = std::ranges::find(combining_marks, code_point, &CombiningMark::code_point);
  if (mark == combining_marks.end()) return compose_hangul(decode_character(base), code_point);
  for (std::string_view pairs = mark->pairs; !pairs.empty();) {
    const bool matches = remove_character(pairs) == base;
    const std::string_view composite = remove_character(pairs);
    if (matches) return concat({composite});
  }
  return "";
}

MLR_COLD inline std::string compose_text(std::string_view text) {
  std::string composed;
  append_text(composed, remove_character(text));
  for (std::size_t base = 0; !text.empty();) {
    const std::string_view next = remove_character(text);
    const std::string composite = compose_pair(std::string_view(composed).substr(base), next);
    if (composite.empty()) base = composed.size();
    composed.resize(base);
    append_text(composed, composite.empty() ? next : composite);
  }
  return composed;
}

}  // namespace mlr::detail::csv
