// ==SkillScript==
// @name        track_parcel
// @description The latest status of one parcel.
// @param       number string [required] The tracking number
// @grant       GM_xmlhttpRequest
// @connect     shop.example.com
// @timeout     30
// ==/SkillScript==

const query = new URLSearchParams({ number: args.number, language: CAT_CONFIG.language });
const { status, response } = await GM.xmlHttpRequest({
  url: `https://shop.example.com/parcels?${query}`,
  headers: { Authorization: `Bearer ${CAT_CONFIG.apiKey}` },
  responseType: "json",
});
if (status !== 200) throw new Error(`the shop answered with HTTP ${status}`);
return response;
